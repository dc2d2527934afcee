"""The one scorer, and the only reader of test labels. Equations 1-5 of Conn et al. 2023."""

from collections.abc import Callable, Collection
from statistics import NormalDist
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import BaseModel

from bench.dataset import RELATION, Dataset, Subset, TaskInfo
from bench.errors import InputError
from bench.features import Array
from bench.scoring.bootstrap import bootstrap_counts as bootstrap_counts
from bench.scoring.bootstrap import mean_intervals, share_interval

IntervalMethod = Literal["studentized", "percentile"]
EXACT = Subset(label="Exact values", exact=True)
_Z90 = NormalDist().inv_cdf(0.95)
# Of the values' size. An error of exactly the tolerance is within, however its subtraction rounds.
_ROUNDING = 1e-12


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
    intervals: dict[str, tuple[float, float]] = {}  # 95%; absent where molecules are too few
    interval_method: IntervalMethod = "percentile"  # what records of format version 1 have


def signed_errors(measured: ArrayLike, predicted: ArrayLike, relation: ArrayLike | None) -> Array:
    """Predicted minus measured. A prediction on the right side of a bound has no error."""
    error: Array = np.asarray(predicted, float) - np.asarray(measured, float)
    if relation is None:
        return error
    sign = np.asarray(relation, object)
    return np.where(((sign == "<") & (error < 0)) | ((sign == ">") & (error > 0)), 0.0, error)


class _Sample:
    """Every metric as a function of how often each molecule is counted."""

    def __init__(
        self, measured: Array, predicted: Array, error: Array, std: Array | None, tolerance: float
    ) -> None:
        centred = measured - measured.mean()
        limit = tolerance + _ROUNDING * (np.abs(measured) + tolerance)
        self.terms = {
            "square": error**2,
            "mae": np.abs(error),
            "bias": error,
            "within": 100.0 * (np.abs(error) <= limit),
            "label": centred,
            "label_square": centred**2,
        }
        if std is not None:
            self.terms["coverage"] = 100.0 * (np.abs(error) <= _Z90 * std)
            self.terms["interval_width"] = 2 * _Z90 * std
        self.n = len(error)
        self.columns = np.column_stack(list(self.terms.values()))
        self.levels = [np.unique(side, return_inverse=True)[1] for side in (measured, predicted)]

    def metrics(self, counts: Array) -> dict[str, Array]:
        means = dict(zip(self.terms, (counts @ self.columns).T / self.n, strict=True))
        square, label_square = means.pop("square"), means.pop("label_square")
        (x, x_spread), (y, y_spread) = (self._ranks(levels, counts) for levels in self.levels)
        variance = label_square - means.pop("label") ** 2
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

    def percentile_intervals(self) -> dict[str, ArrayLike]:
        batches = [self.metrics(counts) for counts in bootstrap_counts(self.n)]
        draws = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
        return {
            name: np.percentile(finite, [2.5, 97.5])
            for name, values in draws.items()
            if len(finite := values[np.isfinite(values)])
        }

    def _rank_influence(self) -> Array:
        """Each molecule's pull on Spearman's correlation, through its own ranks and others'."""
        ranks = [self._ranks(levels, np.ones((1, self.n)))[0][0] for levels in self.levels]
        x, y = (side / side.std() for side in ranks)
        rho = (x * y).mean()
        pull = x * y - rho * (x**2 + y**2) / 2
        for levels, side, rest in zip(self.levels, ranks, (y - rho * x, x - rho * y), strict=True):
            sums = np.bincount(levels, weights=rest)
            pull += (sums / 2 - sums.cumsum())[levels] / side.std()
        return np.asarray(pull - pull.mean())

    def studentized_intervals(self, spearman: float | None) -> dict[str, ArrayLike]:
        """Every metric is a function of a mean over molecules, exactly or to first order."""
        terms = self.terms
        square, variance = terms["square"].mean(), terms["label_square"].mean()
        plain = [name for name in terms if name in ("mae", "bias", "interval_width")]
        means = {name: terms[name] for name in plain}
        means |= {"rmse": terms["square"], "sdep": (terms["bias"] - terms["bias"].mean()) ** 2}
        if square and variance:  # on the scale of log(1 - R²)
            means["r2"] = terms["square"] / square - terms["label_square"] / variance
        if spearman is not None and abs(spearman) < 1 - _ROUNDING:  # on Fisher's scale
            means["spearman"] = np.arctanh(spearman) + self._rank_influence() / (1 - spearman**2)
        back: dict[str, Callable[[Array], Array]] = {
            "bias": lambda ends: ends,
            "r2": lambda ends: 1 - square / variance * np.exp(ends[::-1]),
            "spearman": np.tanh,
            **dict.fromkeys(("mae", "interval_width"), lambda ends: np.maximum(ends, 0)),
            **dict.fromkeys(("rmse", "sdep"), lambda ends: np.maximum(ends, 0) ** 0.5),
        }
        pairs = zip(means, mean_intervals(np.column_stack(list(means.values()))).T, strict=True)
        with np.errstate(over="ignore"):
            found: dict[str, ArrayLike] = {name: back[name](ends) for name, ends in pairs}
        for name in ("within", "coverage"):
            if name in terms:
                found[name] = 100 * np.array(share_interval(terms[name].mean() / 100, self.n))
        return found


def score_values(
    measured: ArrayLike,
    predicted: ArrayLike,
    tolerance: float,
    std: Array | None = None,
    *,
    relation: ArrayLike | None = None,
    bootstrap: bool = True,
    method: IntervalMethod = "studentized",
) -> Scores:
    """Scores of values that are already paired. `relation` marks the bounds among `measured`."""
    measured, predicted = np.asarray(measured, float), np.asarray(predicted, float)
    error = signed_errors(measured, predicted, relation)
    sample = _Sample(measured, predicted, error, std, tolerance)
    point = {
        name: float(value[0]) if np.isfinite(value[0]) else None
        for name, value in sample.metrics(np.ones((1, sample.n))).items()
    }
    ends: dict[str, ArrayLike] = {}
    if bootstrap and method == "percentile":
        ends = sample.percentile_intervals()
    elif bootstrap:
        ends = sample.studentized_intervals(point["spearman"])
    intervals = {
        name: np.asarray(pair).tolist()
        for name, pair in ends.items()
        if point[name] is not None and np.isfinite(pair).all()
    }
    return Scores.model_validate(
        {"n": sample.n, "intervals": intervals, "interval_method": method, **point}
    )


def _refuse_faults(ids: pd.Index, finite: Array, test: Dataset) -> None:
    faults = {
        "missing": test.rows.index.difference(ids),
        "unknown": ids.difference(test.rows.index),
        "duplicate": ids[ids.duplicated()],
        "not finite": ids[~finite],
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


def join(predictions: pd.DataFrame, test: Dataset) -> pd.DataFrame:
    """`value`, any `relation`, `prediction` and any `std`, in the order of the test ids."""
    rows = test.rows if test.rows.index.is_monotonic_increasing else test.rows.sort_index()
    numbers = {c: predictions[c].to_numpy(float) for c in ("prediction", "std") if c in predictions}
    finite = np.isfinite(list(numbers.values())).all(axis=0)
    if not (finite.all() and predictions.index.equals(rows.index)):
        _refuse_faults(predictions.index, finite, test)
        order = predictions.index.get_indexer(rows.index)
        numbers = {name: values[order] for name, values in numbers.items()}
    labels = {name: rows[name].to_numpy() for name in ("value", RELATION) if name in rows}
    return pd.DataFrame(labels | numbers, rows.index)


def score_joined(
    rows: pd.DataFrame,
    tolerance: float,
    *,
    bootstrap: bool = True,
    method: IntervalMethod = "studentized",
) -> Scores:
    """Scores of rows such as `join` gives."""
    return score_values(
        rows["value"],
        rows["prediction"],
        tolerance,
        rows["std"].to_numpy() if "std" in rows else None,
        relation=rows.get(RELATION),
        bootstrap=bootstrap,
        method=method,
    )


def members(rows: pd.DataFrame, subset: Subset) -> Array:
    """Which of these rows, with `value` and perhaps `relation`, are in the subset."""
    values = rows["value"].to_numpy()

    def at(value: float) -> Array:
        return np.asarray(np.isclose(values, value, rtol=_ROUNDING, atol=0))

    inside = np.ones(len(values), bool)
    if subset.low is not None:
        inside &= (values > subset.low) | at(subset.low)
    if subset.high is not None:
        inside &= (values < subset.high) | at(subset.high)
    if subset.without is not None:
        inside &= ~at(subset.without)
    if subset.exact and RELATION in rows:
        inside &= rows[RELATION].to_numpy() == "="
    return inside


def subsets_of(task: TaskInfo, rows: pd.DataFrame) -> dict[str, Subset]:
    """The task's subsets. Rows that hold bounds always get their exact values as one."""
    return task.subsets if members(rows, EXACT).all() else {"exact": EXACT} | task.subsets


def score(
    predictions: pd.DataFrame, test: Dataset, task: TaskInfo, method: IntervalMethod = "studentized"
) -> tuple[Scores, dict[str, Scores]]:
    """Scores on the whole test set, and on each of the task's subsets that has molecules.

    `predictions` is indexed by id, with the column `prediction` and perhaps `std`.
    """
    joined = join(predictions, test)
    whole = score_joined(joined, task.tolerance, method=method)
    parts = {name: members(joined, subset) for name, subset in subsets_of(task, joined).items()}
    return whole, {
        name: whole if inside.all() else score_joined(joined[inside], task.tolerance, method=method)
        for name, inside in parts.items()
        if inside.any()
    }


def score_unseen(
    predictions: pd.DataFrame,
    test: Dataset,
    task: TaskInfo,
    seen_ids: Collection[str],
    method: IntervalMethod = "studentized",
) -> Scores | None:
    """The scores on the test molecules that are not among `seen_ids`, if any is left."""
    rest = join(predictions, test).drop(list(seen_ids), errors="ignore")
    return score_joined(rest, task.tolerance, method=method) if len(rest) else None


def mean_predictions(train: Dataset, test: Dataset) -> pd.DataFrame:
    """The baseline: the training mean for every test molecule."""
    return pd.DataFrame({"prediction": train.rows["value"].mean()}, test.rows.index)


def score_mean(
    train: Dataset, test: Dataset, task: TaskInfo, method: IntervalMethod = "studentized"
) -> Scores:
    return score_joined(join(mean_predictions(train, test), test), task.tolerance, method=method)
