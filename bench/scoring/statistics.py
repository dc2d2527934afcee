"""Which differences between methods are more than noise.

Errors come as one row for each method and one column for each molecule, so every test is paired.
The tests are on differences of each molecule's loss: its squared error for RMSE, its absolute
error for MAE. Tests on differences of RMSE itself find far too much in a small test set.
"""

import math
from dataclasses import dataclass
from functools import reduce
from statistics import NormalDist

import numpy as np
from pydantic import BaseModel

from bench.features import Array
from bench.scoring.bootstrap import BOOTSTRAP_DRAWS, BOOTSTRAP_SEED

ALPHA = 0.05
POWERS = {"rmse": 2, "mae": 1}
_Z_TO_FIND = sum(map(NormalDist().inv_cdf, (1 - ALPHA / 2, 0.8)))  # a real gap, four times in five
_ROUNDING = 1e-10  # of the losses' sum of squares: it must not tell equal predictions apart
# The work grows with the square of the field. Fewer draws keep the level and cost a little power.
_PAIR_DRAWS, _FEWEST_DRAWS = 400_000_000, 400


class Difference(BaseModel, frozen=True):
    value: float
    interval: tuple[float, float]  # 95%, for this one comparison
    p_value: float

    @classmethod
    def of(cls, value: float, low: float, high: float, p_value: float) -> "Difference":
        return cls(value=value, interval=(low, high), p_value=p_value)

    @property
    def tied(self) -> bool:
        return self.p_value >= ALPHA

    def needed(self, n: int) -> int | None:
        """`molecules_needed` for a test on `n` molecules. None where there is no gap to show."""
        count = float(molecules_needed(np.array(self.value), np.array(self.interval[1]), n))
        return int(count) if math.isfinite(count) else None


def critical_t(n: int, alpha: float = ALPHA) -> float:
    from scipy.special import stdtrit  # slow to import, and a table of scores needs no test

    return float(stdtrit(max(n - 1, 1), 1 - alpha / 2))


def molecules_needed(value: Array, high: Array, n: int) -> Array:
    """How many test molecules would show the gap four times in five, if it is as it seems."""
    reach = _Z_TO_FIND * (high - value) / critical_t(n)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.ceil(n * (reach / value) ** 2))


def losses_of(errors: Array, metric: str) -> Array:
    return np.asarray(np.abs(errors) ** POWERS[metric])


def error_of(errors: Array, metric: str) -> Array:
    """Each method's RMSE or MAE."""
    return np.asarray(losses_of(errors, metric).mean(axis=-1) ** (1 / POWERS[metric]))


def t_test(values: Array, terms: Array, size: Array) -> Array:
    """Value, low, high and p for each row of `terms`, whose mean the value is.

    `size` is that of the scores: a gap that is next to nothing beside it is rounding.
    """
    from scipy.special import stdtr

    n = terms.shape[-1]
    error = terms.std(axis=-1, ddof=1) / n**0.5 if n > 1 else np.abs(values)
    reach = critical_t(n) * error
    t = np.abs(values) / np.maximum(error, 1e-8 * size + np.finfo(float).tiny)
    return np.column_stack([values, values - reach, values + reach, 2 * stdtr(max(n - 1, 1), -t)])


def _to_score(first: Array, second: Array, metric: str) -> Array:
    """What turns a difference of mean losses into that of the scores: a² - b² = (a + b)(a - b)."""
    return np.asarray(np.maximum(first + second, 1e-150) ** (1 - POWERS[metric]))


def paired_differences(one: Array, others: Array, metric: str) -> Array:
    """One method's score less each other's, by the paired t test: value, low, high, p, needed."""
    own, theirs = error_of(one, metric), error_of(others, metric)
    gaps = losses_of(one, metric) - losses_of(others, metric)
    found = t_test(own - theirs, gaps * _to_score(own, theirs, metric)[:, None], own + theirs)
    return np.column_stack([found, molecules_needed(found[:, 0], found[:, 2], len(one))])


def paired_difference(first: Array, second: Array, metric: str) -> Difference:
    """The same for two methods, or for the mean score of some less that of others."""
    sides = np.atleast_2d(first), np.atleast_2d(second)
    scores = [error_of(side, metric) for side in sides]
    own, theirs = (
        (losses_of(side, metric) * _to_score(mine, other.mean(), metric)[:, None]).mean(axis=0)
        for side, mine, other in zip(sides, scores, scores[::-1], strict=True)
    )
    ours, others = (side.mean(keepdims=True) for side in scores)
    return Difference.of(*t_test(ours - others, (own - theirs)[None], ours + others)[0])


def _flipped_sums(losses: Array, draws: int) -> Array:
    """Sums over the molecules, in each draw with every molecule's sign chosen by a coin."""
    rng, n = np.random.default_rng(BOOTSTRAP_SEED), losses.shape[-1]
    batch = max(1, 2_000_000 // n)
    sizes = (min(batch, draws - start) for start in range(0, draws, batch))
    signs = (2.0 * rng.integers(2, size=(size, n), dtype=np.int8) - 1 for size in sizes)
    return np.concatenate([losses @ each.T for each in signs], axis=-1)


def step_down(losses: Array, weights: Array, best: int) -> Array:
    """For each method, the p-value of its gap to the best, corrected for multiple comparisons.

    `losses` is by test set, method and molecule. Two methods' gap is the sum over sets of their
    difference in total loss, times `weights[set, one, other]`.

    The best is known only after looking, so any pair might have been the one compared. Each
    standardised gap is therefore set against the largest that chance gives among all pairs of the
    methods still standing, and the worst leaves first, as in the model confidence set of Hansen,
    Lunde and Nason (2011). Chance is a wild bootstrap, which flips the sign of each molecule's
    differences. That keeps their sum of squares, so each draw is standardised as the data is.
    """
    sets, methods, _ = losses.shape
    variance = np.full((methods, methods), np.finfo(float).tiny)
    for one, other in np.ndindex(sets, sets):
        products = losses[one] @ losses[other].T
        own = np.add.outer(products.diagonal(), products.diagonal()) * (1 + _ROUNDING)
        variance += weights[one] * weights[other] * (own - products - products.T)
    scales = weights / np.sqrt(variance)
    totals = losses.sum(axis=-1)
    gaps = (scales[:, best] * (totals - totals[:, [best]])).sum(axis=0)

    order = np.argsort(gaps, kind="stable")
    draws = min(BOOTSTRAP_DRAWS, max(_FEWEST_DRAWS, _PAIR_DRAWS // methods**2))
    # Single precision is twice as fast, and has the range unless some method is wildly off.
    size = totals.max() or 1.0
    kind = np.float32 if totals.min() > 1e-12 * size else np.float64
    noise = (_flipped_sums(losses, draws)[:, order] / size).astype(kind)
    scales = (scales[:, order][:, :, order] * size).astype(kind)
    largest, p_values = np.zeros(draws, kind), np.ones(methods)
    for place in range(1, methods):
        pairs = noise[:, :place] - noise[:, [place]]
        pairs *= scales[:, place, :place, None]
        pairs = reduce(np.add, pairs)
        largest = np.maximum(largest, np.abs(pairs, out=pairs).max(axis=0))
        p_values[place] = (1 + (largest >= gaps[order[place]] - 1e-2).sum()) / (1 + draws)
    p_values[order] = np.maximum.accumulate(p_values[::-1])[::-1].copy()
    return p_values


def against_best(errors: Array, metric: str) -> list[Difference]:
    """Each method's score less the lowest. The p-values and ties are for the whole field."""
    best = int(error_of(errors, metric).argmin())
    weights = np.ones((1, len(errors), len(errors)))
    p_values = step_down(losses_of(errors, metric)[None], weights, best)
    behind = 0 - paired_differences(errors[best], errors, metric)
    return [
        Difference.of(value, low, high, p_value)
        for (value, high, low, *_), p_value in zip(behind, p_values, strict=True)
    ]


@dataclass(frozen=True)
class ResampledGaps:
    gaps: Array  # each method's mean less the lowest
    margins: Array  # a gap beyond its margin is real, at the 5% level over all pairs
    effect_sizes: Array  # Cohen's d of each gap

    @property
    def tied(self) -> Array:
        return np.asarray(self.gaps <= self.margins)


def repeated_measures(scores: Array, held_out: float = 0.3) -> ResampledGaps:
    """Paired t tests against the lowest mean, with Bonferroni's correction for all pairs.

    `scores` has a row for each method and a column for each resample: two or more of both.
    Resamples share rows, so more of them cannot shrink the error to nothing. Nadeau and Bengio
    (2003) give what remains, from the share of the rows that each one has `held_out`.
    """
    methods, resamples = scores.shape
    means, variances = scores.mean(axis=1), scores.var(axis=1, ddof=1)
    best, rounding = means.argmin(), 1e-7 * np.abs(means) + np.finfo(float).tiny
    overlap = 1 / resamples + held_out / (1 - held_out)
    errors = np.maximum((scores - scores[best]).std(axis=1, ddof=1) * overlap**0.5, rounding)
    gaps = means - means[best]
    return ResampledGaps(
        gaps=gaps,
        margins=critical_t(resamples, ALPHA / math.comb(methods, 2)) * errors,
        effect_sizes=gaps / np.maximum(np.sqrt((variances + variances[best]) / 2), rounding),
    )
