"""Stacking: a weighted mean of models, with weights learned from out-of-fold predictions."""

import logging
from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.optimize import nnls
from sklearn.base import clone

from bench.contracts import Diverged, Model
from bench.errors import InputError, Unsuitable, unknown_name
from bench.features import Array, Block, Features, Kind
from bench.prediction.adapters import Tabular

log = logging.getLogger(__name__)
_MEMBER_KEYS = {"model", "features", "without_sources", "refit"}


def convex_weights(errors: Array) -> Array:
    """The weights, not negative and summing to one, whose mix of the columns is least in square."""
    # The last row only fixes the length of the solution; its direction is the constrained one.
    scaled = errors / (np.linalg.norm(errors) or 1.0)
    system = np.vstack([scaled, np.ones(errors.shape[1])])
    weights, _ = nnls(system, np.append(np.zeros(len(errors)), 1.0))
    return np.asarray(weights / weights.sum())


def _sources(X: Features) -> Array:
    return np.asarray(X.rows["source"] if "source" in X.rows else [""] * len(X), dtype=str)


class Ensemble(Model):
    """`members` maps a name to `{model, features, without_sources, refit}`.

    Without `features`, a member gets every block of a kind that it accepts. It is not fitted on
    rows whose source is in `without_sources`. With `refit` false, it is the mean of its folds'
    models, and is not fitted on all rows. Folds are fitted only until `max_held_out` rows have
    been predicted, since a few weights need no more.

    With `aim_at_trusted`, members learn how each other source differs from trusted rows, the
    weights are learned on trusted rows, and each prediction is that of a trusted measurement.
    """

    def __init__(
        self,
        members: dict[str, dict[str, Any]],
        folds: int = 5,
        max_held_out: int = 2000,
        aim_at_trusted: bool = False,
        random_state: int = 0,
        n_jobs: int = 1,
    ) -> None:
        self.members = members
        self.folds = folds
        self.max_held_out = max_held_out
        self.aim_at_trusted = aim_at_trusted
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def accepts(self) -> frozenset[Kind]:  # type: ignore[override]
        return frozenset(kind for model in self._unfitted().values() for kind in model.accepts)

    @property
    def caveat(self) -> str | None:  # type: ignore[override]
        caveats = dict.fromkeys(model.caveat for model in self._unfitted().values())
        return "; ".join(filter(None, caveats)) or None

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
        if not (self.aim_at_trusted and "table" in accepted):
            return chosen
        from_source = (_sources(X)[:, None] == self.other_sources_) & ~trusted[:, None]
        flags = np.column_stack([trusted, from_source]).astype(np.float32)
        origin = Block("origin", "table", ("trusted", *self.other_sources_), flags)
        return Features(X.rows, (*chosen.blocks, origin))

    def _aimed_at(self, X: Features) -> Array:
        """Which rows the weights may be learned on."""
        if not self.aim_at_trusted:
            return np.ones(len(X), dtype=bool)
        if "trusted" not in X.rows:
            raise Unsuitable("This ensemble needs a training set that marks its trusted rows")
        return np.asarray(X.rows["trusted"], dtype=bool)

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
        unwanted = np.isin(_sources(X), self.members[name].get("without_sources", []))
        if unwanted.all():
            raise Unsuitable(f"The member {name} leaves out every source of this training set")
        rows, all_held = np.flatnonzero(~unwanted), np.concatenate(folds)
        models = [self._new(name).fit(X[rows], y[rows])] if refit else []
        if refit and hasattr(models[0], "leave_one_out") and not unwanted[all_held].any():
            return models, np.asarray(models[0].leave_one_out(np.searchsorted(rows, all_held)))
        parts = []
        for held in folds:
            kept = np.setdiff1d(rows, held)
            model = self._new(name).fit(X[kept], y[kept])
            parts.append(model.predict(X[held]))
            if not refit:
                models.append(model)
        return models, np.concatenate(parts)

    def fit(self, X: Features, y: Array) -> Self:
        aimed_at = self._aimed_at(X)
        if self.folds < 2 or aimed_at.sum() < 2:
            raise InputError("An ensemble needs at least 2 folds, and 2 rows to hold out.")
        folds = list(self._held_out(np.flatnonzero(aimed_at)))
        labels = y[np.concatenate(folds)]
        self.other_sources_ = np.unique(_sources(X)[~aimed_at])
        inputs = {name: self._inputs(name, X, aimed_at) for name in self._unfitted()}
        fitted, errors = {}, {}
        for name, features in inputs.items():
            fitted[name], predictions = self._fit_member(name, features, y, folds)
            errors[name] = predictions - labels
            if not np.isfinite(errors[name]).all():
                raise Diverged(f"The ensemble's member {name} gave values that are not finite")
        table = np.column_stack(list(errors.values()))
        weights = convex_weights(table)
        self.weights_ = dict(zip(errors, weights.tolist(), strict=True))
        self.fitted_ = {name: models for name, models in fitted.items() if self.weights_[name]}
        self.notes_ = {
            "weights": self.weights_,
            "held_out": len(labels),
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
