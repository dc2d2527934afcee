"""Gradient-boosted trees, by LightGBM. It routes missing values itself."""

from collections.abc import Sequence
from typing import Self

import lightgbm
import numpy as np

from bench.contracts import Model
from bench.features import Array, Features


class LightGBM(Model):
    staged_parameter = "n_estimators"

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
        self.booster_ = lightgbm.train(parameters, data, rounds)
        return self

    @property
    def feature_importances_(self) -> Array:
        """Each of `Features.columns`' share of the total gain."""
        gain = self.booster_.feature_importance("gain")
        return np.asarray(gain / (gain.sum() or 1))

    def predict(self, X: Features) -> Array:
        return self.predict_stages(X, [self.n_estimators])[0]

    def predict_stages(self, X: Features, stages: Sequence[int]) -> list[Array]:
        table = X.matrix()
        return [np.asarray(self.booster_.predict(table, num_iteration=size)) for size in stages]
