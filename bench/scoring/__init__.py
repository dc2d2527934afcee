"""The one scorer, and the only reader of test labels. Equations 1-5 of Conn et al. 2023."""

from collections.abc import Iterator
from statistics import NormalDist

import numpy as np
import pandas as pd
from pydantic import BaseModel

from bench.dataset import Dataset, Subset, TaskInfo
from bench.errors import InputError
from bench.features import Array

BOOTSTRAP_DRAWS = 2000
BOOTSTRAP_SEED = 0
_Z90 = NormalDist().inv_cdf(0.95)
# An error of exactly the tolerance counts as within, whichever way its subtraction rounds.
_ROUNDING = 1e-9


class Scores(BaseModel, frozen=True, allow_inf_nan=False):
    n: int
    rmse: float
    mae: float
    bias: float  # predicted minus measured
    sdep: float
    r2: float | None  # None where the labels do not vary
    within: float  # percent
    spearman: float | None  # None where labels or predictions do not vary
    coverage: float | None = None  # percent of labels inside the 90% intervals
    interval_width: float | None = None  # their mean width
    intervals: dict[str, tuple[float, float]] = {}  # 95%, by bootstrap over molecules


def bootstrap_counts(n: int) -> Iterator[Array]:
    """Batches of resamples, each row holding how often each molecule is drawn.

    They depend on `n` alone, so every entry on a test set meets the same resamples.
    """
    rng = np.random.default_rng(BOOTSTRAP_SEED)
    batch = max(1, 500_000 // n)
    for start in range(0, BOOTSTRAP_DRAWS, batch):
        size = min(batch, BOOTSTRAP_DRAWS - start)
        draws = rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        yield np.bincount(draws.ravel(), minlength=size * n).reshape(size, n).astype(float)


class _Sample:
    """Every metric as a function of how often each molecule is counted."""

    def __init__(self, measured: Array, predicted: Array, std: Array | None, tolerance: float):
        error = predicted - measured
        centred = measured - measured.mean()
        terms = {
            "square": error**2,
            "mae": np.abs(error),
            "bias": error,
            "within": 100.0 * (np.abs(error) <= tolerance + _ROUNDING),
            "label": centred,
            "label_square": centred**2,
        }
        if std is not None:
            terms["coverage"] = 100.0 * (np.abs(error) <= _Z90 * std)
            terms["interval_width"] = 2 * _Z90 * std
        self.n = len(error)
        self.names = list(terms)
        self.terms = np.column_stack(list(terms.values()))
        self.levels = [np.unique(side, return_inverse=True)[1] for side in (measured, predicted)]

    def metrics(self, counts: Array) -> dict[str, Array]:
        means = dict(zip(self.names, (counts @ self.terms).T / self.n, strict=True))
        square, label_square = means.pop("square"), means.pop("label_square")
        variance = label_square - means.pop("label") ** 2
        (x, x_spread), (y, y_spread) = (self._ranks(levels, counts) for levels in self.levels)
        with np.errstate(divide="ignore", invalid="ignore"):
            means["r2"] = np.where(x_spread > 0, 1 - square / variance, np.nan)
            means["spearman"] = np.einsum("ij,ij,ij->i", counts, x, y) / (x_spread * y_spread)
        means["rmse"] = np.sqrt(square)
        means["sdep"] = np.sqrt(np.maximum(square - means["bias"] ** 2, 0))
        return means

    def _ranks(self, levels: Array, counts: Array) -> tuple[Array, Array]:
        """Centred mid-ranks in each resample, and their norm, without sorting each again."""
        tied = np.stack([np.bincount(levels, weights=row) for row in counts])
        ranks = tied.cumsum(axis=1) - tied / 2 - self.n / 2
        return ranks[:, levels], np.sqrt(np.einsum("ij,ij,ij->i", tied, ranks, ranks))


def score_values(
    measured: Array,
    predicted: Array,
    tolerance: float,
    std: Array | None = None,
    *,
    bootstrap: bool = True,
) -> Scores:
    """Scores of values that are already paired."""
    sample = _Sample(np.asarray(measured, float), np.asarray(predicted, float), std, tolerance)
    point = {
        name: float(value[0]) if np.isfinite(value[0]) else None
        for name, value in sample.metrics(np.ones((1, sample.n))).items()
    }
    intervals = {}
    if bootstrap:
        batches = [sample.metrics(counts) for counts in bootstrap_counts(sample.n)]
        for name in point:
            draws = np.concatenate([batch[name] for batch in batches])
            if point[name] is not None and np.isfinite(draws).any():
                intervals[name] = np.percentile(draws[np.isfinite(draws)], [2.5, 97.5]).tolist()
    return Scores.model_validate({"n": sample.n, "intervals": intervals, **point})


def join(predictions: pd.DataFrame, test: Dataset) -> pd.DataFrame:
    """`value`, `prediction` and any `std` for each test molecule, in the order of their ids."""
    ids = predictions.index
    numbers = predictions.filter(["prediction", "std"]).astype(float)
    faults = {
        "missing": test.rows.index.difference(ids),
        "unknown": ids.difference(test.rows.index),
        "duplicate": ids[ids.duplicated()],
        "not finite": ids[~np.isfinite(numbers).all(axis=1)],
    }
    found = [
        f"{len(which)} {fault} ({', '.join(map(str, which[:5]))})"
        for fault, which in faults.items()
        if len(which)
    ]
    if found:
        raise InputError(
            f"{test.label} has {len(test.rows)} molecules, and there are {len(ids)} predictions: "
            + "; ".join(found)
        )
    return test.rows[["value"]].join(numbers).sort_index()


def _members(rows: pd.DataFrame, subset: Subset) -> pd.Series:
    low = -np.inf if subset.low is None else subset.low
    high = np.inf if subset.high is None else subset.high
    inside = rows["value"].between(low - _ROUNDING, high + _ROUNDING)
    if subset.without is not None:
        inside &= (rows["value"] - subset.without).abs() > _ROUNDING
    return inside


def score(
    predictions: pd.DataFrame, test: Dataset, task: TaskInfo
) -> tuple[Scores, dict[str, Scores]]:
    """Scores on the whole test set, and on each of the task's subsets that has molecules.

    `predictions` is indexed by id, with the column `prediction` and perhaps `std`.
    """

    def scores_of(rows: pd.DataFrame) -> Scores:
        std = rows["std"].to_numpy() if "std" in rows else None
        return score_values(rows["value"], rows["prediction"], task.tolerance, std)

    joined = join(predictions, test)
    parts = {name: joined[_members(joined, subset)] for name, subset in task.subsets.items()}
    return scores_of(joined), {name: scores_of(rows) for name, rows in parts.items() if len(rows)}


def score_mean(train: Dataset, test: Dataset, task: TaskInfo) -> Scores:
    """The scores of predicting the training mean for every test molecule."""
    mean = pd.DataFrame({"prediction": train.rows["value"].mean()}, test.rows.index)
    return score(mean, test, task.model_copy(update={"subsets": {}}))[0]
