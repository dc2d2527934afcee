"""Stacking: a weighted mean of models, with weights learned from out-of-fold predictions."""

import logging
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.optimize import nnls
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from bench.contracts import Diverged, Model
from bench.dataset import BORROWED, SEEN
from bench.errors import InputError, Unsuitable, unknown_name
from bench.features import Array, Block, Features, Kind
from bench.prediction.adapters import Tabular

from .bounds import errors as errors_against
from .bounds import limits

log = logging.getLogger(__name__)
_MEMBER_KEYS = {"model", "features", "without_sources", "refit"}
_FEWEST_UNSEEN = 20
_PRIOR_ROWS = 20  # a source's noise starts as if so many of its rows had the trusted rows'


def convex_weights(errors: Array) -> Array:
    """The weights, not negative and summing to one, whose mix of the columns is least in square."""
    # The last row only fixes the length of the solution; its direction is the constrained one.
    scaled = errors / (np.linalg.norm(errors) or 1.0)
    system = np.vstack([scaled, np.ones(errors.shape[1])])
    weights, _ = nnls(system, np.append(np.zeros(len(errors)), 1.0))
    return np.asarray(weights / weights.sum())


def least_absolute_weights(errors: Array) -> Array:
    """The same for the absolute error, by reweighting the rows."""
    weights, floor = convex_weights(errors), 1e-3 * np.abs(errors).mean() or 1.0
    for _ in range(50):
        weights = convex_weights(errors / np.sqrt(np.abs(errors @ weights) + floor)[:, None])
    return weights


_WEIGHTS_BY_METRIC = {"rmse": convex_weights, "mae": least_absolute_weights}


def sources_of(X: Features) -> Array:
    return np.asarray(X.rows["source"] if "source" in X.rows else [""] * len(X), dtype=str)


class Ensemble(Model):
    """`members` maps a name to `{model, features, without_sources, refit}`.

    Without `features`, a member gets every block of a kind that it accepts. It is not fitted on
    rows whose source is in `without_sources`. With `refit` false, it is the mean of its folds'
    models, and is not fitted on all rows. Folds are fitted only until `max_held_out` rows have
    been predicted, since a few weights need no more.

    With `aim_at_trusted`, and always in a pool of training sets, members learn how each other
    source differs from trusted rows, the weights are learned on trusted rows, and each prediction
    is that of a trusted measurement. In a pool, noisy sources are weighed down too.
    """

    def __init__(
        self,
        members: dict[str, dict[str, Any]],
        folds: int = 5,
        max_held_out: int = 2000,
        aim_at_trusted: bool = False,
        random_state: int = 0,
        n_jobs: int = 1,
        metric: str = "rmse",
    ) -> None:
        self.members = members
        self.folds = folds
        self.max_held_out = max_held_out
        self.aim_at_trusted = aim_at_trusted
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.metric = metric

    @property
    def accepts(self) -> frozenset[Kind]:  # type: ignore[override]
        return frozenset(kind for model in self._unfitted().values() for kind in model.accepts)

    @property
    def caveat(self) -> str | None:  # type: ignore[override]
        caveats = dict.fromkeys(model.caveat for model in self._unfitted().values())
        return "; ".join(filter(None, caveats)) or None

    @property
    def learns_bounds(self) -> bool:  # type: ignore[override]
        return all(model.learns_bounds for model in self._unfitted().values())

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        return sum(model.estimate_memory(n_rows, n_columns) for model in self._unfitted().values())

    def _unfitted(self) -> dict[str, Model]:
        if not isinstance(self.members, dict) or not self.members:
            raise InputError("An ensemble needs `members`: a name for each, with its `model`.")
        return {name: self._new(name) for name in self.members}

    def _new(self, name: str) -> Model:
        member = self.members[name]
        known = isinstance(member, dict) and set(member) <= _MEMBER_KEYS
        if not (known and hasattr(member.get("model"), "get_params")):
            raise InputError(
                f"The ensemble's member {name} must hold `model`, with the `_target_` of an "
                "estimator, and may hold `features`, `without_sources` and `refit`."
            )
        estimator = clone(member["model"])
        shared = {"random_state": self.random_state, "n_jobs": self.n_jobs}
        leaves = {key: key.rpartition("__")[2] for key in estimator.get_params()}
        estimator.set_params(**{key: shared[end] for key, end in leaves.items() if end in shared})
        return estimator if isinstance(estimator, Model) else Tabular(estimator)

    def _inputs(self, name: str, X: Features, trusted: Array) -> Features:
        accepted = self._new(name).accepts
        usable = [block.name for block in X.blocks if block.kind in accepted]
        wanted = self.members[name].get("features") or usable
        if not wanted:
            raise Unsuitable(f"The member {name} takes {' or '.join(sorted(accepted))} features")
        for block in wanted:
            if block not in usable:
                raise unknown_name(f"block of features for the member {name}", block, usable)
        chosen = X.named(wanted)
        if not (len(self.other_sources_) and "table" in accepted):
            return chosen
        from_source = (sources_of(X)[:, None] == self.other_sources_) & ~trusted[:, None]
        flags = np.column_stack([trusted, from_source]).astype(np.float32)
        origin = Block("origin", "table", ("trusted", *self.other_sources_), flags)
        return Features(X.rows, (*chosen.blocks, origin))

    def _aimed_at(self, X: Features) -> Array:
        """Which rows the weights may be learned on."""
        everything = np.ones(len(X), dtype=bool)
        aims = self.aim_at_trusted or BORROWED in X.rows
        return np.asarray(X.rows.get("trusted", everything), dtype=bool) if aims else everything

    def _row_weights(self, name: str, X: Features, y: Array) -> Array | None:
        """In a pool: the trusted rows' noise variance over that of each row's source, at most 1."""
        model, trusted = self._new(name), self._aimed_at(X)
        if BORROWED not in X.rows or not has_fit_parameter(model, "sample_weight"):
            return None
        order = np.random.default_rng(self.random_state).permutation(len(X))
        kept, held = order[::2], order[1::2]
        if not trusted[held].any():
            return None
        predictions = model.fit(X[kept], y[kept]).predict(X[held])
        squares = errors_against(predictions, limits(X, y)[held]) ** 2
        noise = squares[trusted[held]].mean() or 1.0
        names, source = np.unique(
            np.where(trusted, "", np.char.add("+", sources_of(X))), return_inverse=True
        )
        total = np.bincount(source[held], squares, len(names)) + _PRIOR_ROWS * noise
        count = np.bincount(source[held], minlength=len(names)) + _PRIOR_ROWS
        return np.asarray(np.minimum(noise * count / total, 1)[source])

    def _held_out(self, candidates: Array) -> Iterator[Array]:
        shuffled = np.random.default_rng(self.random_state).permutation(candidates)
        done = 0
        for fold in np.array_split(shuffled, min(self.folds, len(shuffled))):
            yield fold
            if (done := done + len(fold)) >= self.max_held_out:
                return

    def _fit_member(
        self, name: str, X: Features, y: Array, folds: list[Array]
    ) -> tuple[list[Model], Array]:
        """The models that stand for a member, and its predictions of the folds' rows."""
        log.info("  fitting the member %s", name)
        refit = self.members[name].get("refit", True)
        unwanted = np.isin(sources_of(X), self.members[name].get("without_sources", []))
        if unwanted.all():
            raise Unsuitable(f"The member {name} leaves out every source of this training set")
        rows, all_held = np.flatnonzero(~unwanted), np.concatenate(folds)
        weights = self._row_weights(name, X, y)

        def fitted(chosen: Array) -> Any:
            more = {} if weights is None else {"sample_weight": weights[chosen]}
            return self._new(name).fit(X[chosen], y[chosen], **more)

        models = [fitted(rows)] if refit else []
        # A member that knows how it would predict its rows without them needs no folds.
        positions, values = vars(models[0]).pop("out_of_fold_", ([], [])) if refit else ([], [])
        if np.isin(all_held, rows[positions]).all():
            order = np.argsort(positions)
            return models, values[order][np.searchsorted(rows[positions][order], all_held)]
        if refit and hasattr(models[0], "leave_one_out") and not unwanted[all_held].any():
            return models, np.asarray(models[0].leave_one_out(np.searchsorted(rows, all_held)))
        parts = []
        for held in folds:
            model = fitted(np.setdiff1d(rows, held))
            parts.append(model.predict(X[held]))
            if not refit:
                models.append(model)
        return models, np.concatenate(parts)

    def fit(self, X: Features, y: Array) -> Self:
        if self.metric not in _WEIGHTS_BY_METRIC:
            raise unknown_name("metric", self.metric, _WEIGHTS_BY_METRIC)
        aimed_at = self._aimed_at(X)
        if self.folds < 2 or aimed_at.sum() < 2:
            raise InputError("An ensemble needs at least 2 folds, and 2 rows to hold out.")
        # A member that builds on pretrained weights looks too good on the rows that they saw.
        unseen = aimed_at & ~np.asarray(X.rows.get(SEEN, False), dtype=bool)
        honest = unseen.sum() >= _FEWEST_UNSEEN
        folds = list(self._held_out(np.flatnonzero(unseen if honest else aimed_at)))
        held = np.concatenate(folds)
        self.other_sources_ = np.unique(sources_of(X)[~aimed_at])
        inputs = {name: self._inputs(name, X, aimed_at) for name in self._unfitted()}
        fitted, predictions, errors = {}, {}, {}
        for name, features in inputs.items():
            fitted[name], predictions[name] = self._fit_member(name, features, y, folds)
            if not np.isfinite(predictions[name]).all():
                raise Diverged(f"The ensemble's member {name} gave values that are not finite")
            errors[name] = errors_against(predictions[name], limits(X, y)[held])
        table = np.column_stack(list(errors.values()))
        weights = _WEIGHTS_BY_METRIC[self.metric](table)
        self.weights_ = dict(zip(errors, weights.tolist(), strict=True))
        self.fitted_ = {name: models for name, models in fitted.items() if self.weights_[name]}
        self.out_of_fold_ = held, np.column_stack(list(predictions.values())) @ weights
        self.notes_ = {
            "weights": self.weights_,
            "held_out": len(held),
            "out_of_fold": {name: _sizes(values) for name, values in errors.items()},
            "stacked": _sizes(table @ weights),
        }
        return self

    def predict(self, X: Features) -> Array:
        trusted = np.ones(len(X), dtype=bool)
        parts = [
            self.weights_[name] / len(models) * model.predict(self._inputs(name, X, trusted))
            for name, models in self.fitted_.items()
            for model in models
        ]
        return np.asarray(np.sum(parts, axis=0))


def _sizes(errors: Array) -> dict[str, float]:
    return {"rmse": float(np.sqrt(np.mean(errors**2))), "mae": float(np.mean(np.abs(errors)))}
