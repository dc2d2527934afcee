"""Random forest and extra trees."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from bench.contracts import Model
from bench.features import Array, Features
from bench.prediction.adapters import Imputer


class RandomForest(Model):
    # With one seed, a forest's first trees are the smaller forest.
    staged_parameter = "n_estimators"
    forest_class: ClassVar[Any] = RandomForestRegressor

    def __init__(
        self,
        n_estimators: int = 200,
        min_samples_leaf: int = 1,
        max_features: float | str = 0.33,
        max_depth: int | None = None,
        random_state: int = 0,
        n_jobs: int = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_depth = max_depth
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Features, y: Array) -> Self:
        table = X.matrix()
        self.n_features_in_ = table.shape[1]
        self.imputer_ = Imputer(table)
        # Trees scan one column at a time.
        by_column = np.asfortranarray(self.imputer_(table))
        self.forest_ = self.forest_class(**self.get_params()).fit(by_column, y)
        return self

    @property
    def feature_importances_(self) -> Array:
        """Gini importance of each of `Features.columns`."""
        importances = np.zeros(self.n_features_in_)
        importances[self.imputer_.kept] = self.forest_.feature_importances_
        return importances

    def predict(self, X: Features) -> Array:
        return self.predict_stages(X, [self.n_estimators])[0]

    def predict_stages(self, X: Features, stages: Sequence[int]) -> list[Array]:
        # Summed in order: scikit-learn's threads add the trees in whatever order they finish.
        table = np.ascontiguousarray(self.imputer_(X.matrix()))
        votes = [tree.predict(table, check_input=False) for tree in self.forest_.estimators_]
        sums = np.cumsum(votes, axis=0)
        return [sums[size - 1] / size for size in stages]

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        nodes = 2 * n_rows / self.min_samples_leaf * self.n_estimators
        return super().estimate_memory(n_rows, n_columns) + 2 * 72 * nodes  # twice, while saving


class ExtraTrees(RandomForest):
    forest_class = ExtraTreesRegressor
