"""Which differences between methods are more than noise.

Errors come as one row for each method and one column for each molecule, so every test is paired.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic import BaseModel

from bench.features import Array
from bench.scoring import bootstrap_counts

ALPHA = 0.05


class Difference(BaseModel, frozen=True):
    value: float
    interval: tuple[float, float]  # 95%, for this one comparison
    p_value: float

    @property
    def tied(self) -> bool:
        return self.p_value >= ALPHA


def _resampled(errors: Array, metric: str) -> tuple[Array, Array]:
    """Each method's RMSE or MAE, and the same in each of the scorer's bootstrap resamples."""
    power = {"rmse": 2, "mae": 1}[metric]
    losses, n = np.abs(errors) ** power, errors.shape[1]
    draws = np.concatenate([losses @ counts.T / n for counts in bootstrap_counts(n)], axis=1)
    return losses.mean(axis=1) ** (1 / power), draws ** (1 / power)


def _share(exceeds: Array) -> float:
    return float((1 + exceeds.sum()) / (1 + len(exceeds)))


def _difference(value: float, draws: Array, p_value: float) -> Difference:
    low, high = np.percentile(draws, [100 * ALPHA / 2, 100 - 100 * ALPHA / 2])
    return Difference(value=value, interval=(low, high), p_value=p_value)


def paired_difference(first: Array, second: Array, metric: str) -> Difference:
    """The mean score of the first methods less that of the second, with a two-sided p-value."""
    scores, draws = _resampled(np.vstack([first, second]), metric)
    weights = np.repeat([1 / len(first), -1 / len(second)], [len(first), len(second)])
    gaps = weights @ draws
    return _difference(
        weights @ scores, gaps, min(1, 2 * min(_share(gaps <= 0), _share(gaps >= 0)))
    )


def against_best(errors: Array, metric: str) -> list[Difference]:
    """Each method's score less the lowest, with p-values corrected for multiple comparisons.

    The best is known only after looking, so any pair might have been the one compared. Each
    standardised gap is therefore set against the largest that chance gives among all pairs of
    the methods still standing, and the worst method leaves first. This is the step-down of the
    model confidence set (Hansen, Lunde and Nason 2011).
    """
    scores, draws = _resampled(errors, metric)
    best = int(scores.argmin())
    noise = draws - draws.mean(axis=1, keepdims=True)
    covariance = noise @ noise.T / noise.shape[1]
    variance = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    # The floor keeps rounding from telling equal predictions apart.
    spread = np.sqrt(np.maximum(variance, (1e-7 * scores[best]) ** 2 + 1e-30))
    gaps = (scores - scores[best]) / spread[best]

    order = np.argsort(gaps, kind="stable")
    noise, spread = noise[order], spread[np.ix_(order, order)]
    largest, p_values = np.zeros(noise.shape[1]), np.ones(len(order))
    for place in range(1, len(order)):
        pairs = np.abs(noise[:place] - noise[place]) / spread[place, :place, None]
        largest = np.maximum(largest, pairs.max(axis=0))
        p_values[place] = _share(largest >= gaps[order[place]])
    p_values[order] = np.maximum.accumulate(p_values[::-1])[::-1].copy()
    return [
        _difference(score - scores[best], own - draws[best], p_value)
        for score, own, p_value in zip(scores, draws, p_values, strict=True)
    ]


@dataclass(frozen=True)
class Tukey:
    anova_p_value: float
    margin: float  # means that differ by more than this differ at the 5% level, over all pairs
    gaps: Array  # each method's mean less the lowest
    effect_sizes: Array  # Cohen's d of each gap

    @property
    def tied(self) -> Array:
        return np.asarray(self.gaps <= self.margin)


@cache
def _studentized_range(methods: int, freedom: int) -> float:
    from scipy import stats

    return float(stats.studentized_range.ppf(1 - ALPHA, methods, freedom))


def repeated_measures(scores: Array) -> Tukey:
    """Repeated-measures ANOVA, then Tukey's test on its residual error (Ash et al. 2025).

    `scores` has a row for each method and a column for each resample: two or more of both.
    """
    from scipy import stats  # slow to import, and most boards have no resamples

    methods, resamples = scores.shape
    means = scores.mean(axis=1)
    residuals = scores - means[:, None] - scores.mean(axis=0) + scores.mean()
    freedom = (methods - 1) * (resamples - 1)
    error = max(float((residuals**2).sum()) / freedom, 1e-24)
    variances, best = scores.var(axis=1, ddof=1), means.argmin()
    gaps = means - means[best]
    return Tukey(
        anova_p_value=stats.f.sf(resamples * means.var(ddof=1) / error, methods - 1, freedom),
        margin=_studentized_range(methods, freedom) * (error / resamples) ** 0.5,
        gaps=gaps,
        effect_sizes=gaps / np.sqrt(np.maximum((variances + variances[best]) / 2, 1e-24)),
    )
