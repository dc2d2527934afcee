"""Gradient-boosted trees, by LightGBM. It routes missing values itself."""

from collections.abc import Sequence
from typing import Any, Self

import lightgbm
import numpy as np
import pandas as pd

from bench.contracts import Model
from bench.features import Array, Features

from .bounds import errors, limits


def _train_on_bounds(
    parameters: dict[str, Any], data: lightgbm.Dataset, rounds: int, allowed: Array
) -> lightgbm.Booster:
    """Squared error, which is zero on the right side of a bound."""
    data.params = parameters
    data.construct()
    if not any(data.feature_num_bin(column) for column in range(data.num_feature())):
        # Too few rows for any split. LightGBM then takes no objective but its own.
        return lightgbm.train(parameters, data, rounds)
    weights = np.ones(len(allowed)) if data.weight is None else np.asarray(data.weight)
    start = float(np.average(np.asarray(data.label), weights=weights))

    def objective(predictions: Array, _: lightgbm.Dataset) -> tuple[Array, Array]:
        return weights * errors(predictions + start, allowed), weights

    booster = lightgbm.train(parameters | {"objective": objective}, data, rounds)
    # As with LightGBM's own objectives, the first tree holds the starting value.
    for leaf in range(booster.dump_model(num_iteration=1)["tree_info"][0]["num_leaves"]):
        booster.set_leaf_output(0, leaf, booster.get_leaf_output(0, leaf) + start)
    return booster


class LightGBM(Model):
    staged_parameter = "n_estimators"
    learns_bounds = True

    def __init__(
        self,
        n_estimators: int = 1000,
        learning_rate: float = 0.05,
        num_leaves: int = 63,
        min_child_samples: int = 10,
        colsample_bytree: float = 0.3,
        subsample: float = 0.8,
        reg_lambda: float = 1.0,
        max_bin: int = 63,
        random_state: int = 0,
        n_jobs: int = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.num_leaves = num_leaves
        self.min_child_samples = min_child_samples
        self.colsample_bytree = colsample_bytree
        self.subsample = subsample
        self.reg_lambda = reg_lambda
        self.max_bin = max_bin
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Features, y: Array, sample_weight: Array | None = None) -> Self:
        parameters = self.get_params() | {
            "objective": "regression",
            "subsample_freq": 1,
            "verbosity": -1,
            # Together these give the same trees on any number of threads.
            "deterministic": True,
            "force_col_wise": True,
        }
        rounds = parameters.pop("n_estimators")
        data = lightgbm.Dataset(X.matrix(), y, weight=sample_weight)
        if np.isinf(allowed := limits(X, y)).any():
            self.booster_ = _train_on_bounds(parameters, data, rounds, allowed)
        else:
            self.booster_ = lightgbm.train(parameters, data, rounds)
        return self

    @property
    def feature_importances_(self) -> Array:
        """Each of `Features.columns`' share of the total gain."""
        gain = self.booster_.feature_importance("gain")
        return np.asarray(gain / (gain.sum() or 1))

    def contributions(self, X: Features) -> pd.DataFrame:
        """Exact Shapley values (TreeSHAP). Each row sums to its prediction."""
        values = self.booster_.predict(X.matrix(), pred_contrib=True)
        return pd.DataFrame(np.asarray(values), X.rows.index, [*X.columns, "baseline"])

    def predict(self, X: Features) -> Array:
        return self.predict_stages(X, [self.n_estimators])[0]

    def predict_stages(self, X: Features, stages: Sequence[int]) -> list[Array]:
        table = X.matrix()
        return [np.asarray(self.booster_.predict(table, num_iteration=size)) for size in stages]
