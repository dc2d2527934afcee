"""Random forest and extra trees: scikit-learn's, tree for tree, at the same seed.

Its forests spend as long on copying and checking each tree as on growing a small one, so the
trees are grown here one by one.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
import sklearn
from joblib import effective_n_jobs

from bench.contracts import Model
from bench.errors import InputError
from bench.features import Array, Features
from bench.prediction.adapters import Imputer

from .trees import Trees


def _safe_scale(y: Array) -> tuple[float, float]:
    """A centre and a unit for labels whose variance a tree would take for rounding error."""
    centre, spread = float(y.mean()), float(y.std())
    return (centre, spread) if 0 < spread < 1e-3 * max(1, abs(centre)) else (0.0, 1.0)


class RandomForest(Model):
    # With one seed, a forest's first trees are the smaller forest.
    staged_parameter = "n_estimators"
    splitter: ClassVar[str] = "best"
    bootstrap: ClassVar[bool] = True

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
        if not isinstance(self.n_estimators, int | np.integer) or self.n_estimators < 1:
            raise InputError(f"n_estimators must be 1 or more, and whole: {self.n_estimators}")
        table = X.matrix()
        self.n_features_in_ = table.shape[1]
        self.imputer_ = Imputer(table)
        self.centre_, self.unit_ = _safe_scale(y := np.asarray(y, float))
        # Trees scan one column at a time.
        by_column = np.asfortranarray(self.imputer_(table))
        grow = partial(self._grow, by_column, (y - self.centre_) / self.unit_)
        random = np.random.RandomState(self.random_state)
        seeds = random.randint(np.iinfo(np.int32).max, size=self.n_estimators)
        shares = np.array_split(seeds, effective_n_jobs(self.n_jobs))
        with ThreadPoolExecutor(len(shares)) as threads:
            trees = [tree for share in threads.map(grow, shares) for tree in share]
        self.trees_ = Trees.joining(trees)
        gini = np.sum([tree.compute_feature_importances() for tree in trees], axis=0)
        # Gini importance of each of `Features.columns`.
        self.feature_importances_ = np.zeros(self.n_features_in_)
        self.feature_importances_[self.imputer_.kept] = gini / (gini.sum() or 1)
        return self

    def _grow(self, table: Array, y: Array, seeds: Array) -> list[Any]:
        from sklearn.tree import DecisionTreeRegressor  # a saved forest predicts without it

        random = np.random.RandomState()
        grower = DecisionTreeRegressor(
            splitter=self.splitter,
            min_samples_leaf=self.min_samples_leaf,
            max_features=self.max_features,
            max_depth=self.max_depth,
            random_state=random,
        )
        trees: list[Any] = []
        for seed in seeds:
            random.seed(seed)
            draws = random.randint(0, len(y), len(y)) if self.bootstrap else None
            weights = None if draws is None else np.bincount(draws, minlength=len(y))
            random.seed(seed)
            checked = bool(trees)
            with sklearn.config_context(skip_parameter_validation=checked):
                trees.append(grower.fit(table, y, weights, check_input=not checked).tree_)
        return trees

    def predict(self, X: Features) -> Array:
        return self.predict_stages(X, [self.n_estimators])[0]

    def predict_stages(self, X: Features, stages: Sequence[int]) -> list[Array]:
        sizes = np.array(stages)
        blocks = self.trees_.blocks(self.imputer_(X.matrix()))
        sums = np.hstack([self.trees_.votes(rows).cumsum(axis=0)[sizes - 1] for rows in blocks])
        return list(sums / sizes[:, None] * self.unit_ + self.centre_)

    def contributions(self, X: Features) -> pd.DataFrame:
        """Each feature's share of each prediction. With `baseline`, they sum to it."""
        blocks = self.trees_.blocks(self.imputer_(X.matrix()))
        shares = np.zeros((len(X), self.n_features_in_))
        shares[:, self.imputer_.kept] = np.vstack(list(map(self.trees_.contributions, blocks)))
        baseline = self.trees_.value[self.trees_.roots].mean() * self.unit_ + self.centre_
        return pd.DataFrame(shares * self.unit_, X.rows.index, X.columns).assign(baseline=baseline)

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        nodes = 2 * n_rows / self.min_samples_leaf * self.n_estimators
        return super().estimate_memory(n_rows, n_columns) + (72 + 40) * nodes  # grown, and joined


class ExtraTrees(RandomForest):
    splitter = "random"
    bootstrap = False
