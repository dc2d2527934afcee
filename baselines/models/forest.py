"""Random forest and extra trees, by scikit-learn's rules."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from pydantic import Field

from bench.contracts import Model
from bench.features import Array, Features
from bench.prediction.adapters import Imputer

from .settings import Count, check_settings
from .trees import Trees

Share = Annotated[float, Field(gt=0, le=1)]


def _safe_scale(y: Array) -> tuple[float, float]:
    """A centre and a unit for labels whose variance a tree would take for rounding error."""
    centre, spread = float(y.mean()), float(y.std())
    return (centre, spread) if 0 < spread < 1e-3 * max(1, abs(centre)) else (0.0, 1.0)


@dataclass(eq=False, repr=False)
class RandomForest(Model):
    # With one seed, a forest's first trees are the smaller forest.
    staged_parameter = "n_estimators"

    n_estimators: Count = 200
    min_samples_leaf: Count | Annotated[Share, Field(lt=1)] = 1
    max_features: Count | Share | Literal["sqrt", "log2"] | None = 0.33
    max_depth: Count | None = None
    random_state: int | None = 0
    n_jobs: int | None = 1

    def fit(self, X: Features, y: Array) -> Self:
        check_settings(self)
        table = X.matrix()
        self.n_features_in_ = table.shape[1]
        self.imputer_ = Imputer(table)
        self.centre_, self.unit_ = _safe_scale(y := np.asarray(y, float))
        self.trees_, gini = self._grow(self.imputer_(table), (y - self.centre_) / self.unit_)
        # Gini importance of each of `Features.columns`.
        self.feature_importances_ = np.zeros(self.n_features_in_)
        self.feature_importances_[self.imputer_.kept] = gini / (gini.sum() or 1)
        return self

    def _grow(self, table: Array, y: Array) -> tuple[Trees, Array]:
        from .growing import Grower  # a saved forest predicts without numba

        least = self.min_samples_leaf
        least = least if isinstance(least, int) else math.ceil(least * len(y))
        grow = Grower(table, y, self._tried(table.shape[1]), least, self.max_depth or len(y))
        random = np.random.RandomState(self.random_state)
        seeds = random.randint(np.iinfo(np.int32).max, size=self.n_estimators)
        shares = np.array_split(seeds, effective_n_jobs(self.n_jobs))
        with ThreadPoolExecutor(len(shares)) as threads:
            grown = [tree for share in threads.map(grow, shares) for tree in share]
        trees, gains = zip(*grown, strict=True)
        return Trees.joining(trees), np.sum(gains, axis=0)

    def _tried(self, columns: int) -> int:
        match self.max_features:
            case None:
                return columns
            case int(count):
                return min(count, columns)
            case float(share):
                return max(1, int(share * columns))
            case name:
                return max(1, int(getattr(math, name)(columns)))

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
        check_settings(self)
        return super().estimate_memory(n_rows, n_columns) + self._growing_memory(n_rows, n_columns)

    def _growing_memory(self, n_rows: int, n_columns: int) -> float:
        ranking = 32 * min(n_columns, 64)
        sorting = effective_n_jobs(self.n_jobs) * (8 * self._tried(n_columns or 1) + 512)
        # A resample holds 63% of the rows. A node is stored as grown, and again as joined.
        return n_rows * max(ranking, sorting) + (24 + 36) * self._most_nodes(0.63 * n_rows)

    def _most_nodes(self, n_rows: float) -> float:
        least = self.min_samples_leaf
        leaves = (n_rows if isinstance(least, int) else 1) / least
        return 2 * min(leaves, 2.0 ** min(self.max_depth or 64, 64)) * self.n_estimators


class ExtraTrees(RandomForest):
    def _growing_memory(self, n_rows: int, n_columns: int) -> float:
        return (72 + 40) * self._most_nodes(n_rows)  # scikit-learn's nodes, and the joined ones

    def _grow(self, table: Array, y: Array) -> tuple[Trees, Array]:
        from sklearn.ensemble import ExtraTreesRegressor  # a saved forest predicts without it

        # Its trees scan one column at a time.
        forest = ExtraTreesRegressor(**self.get_params()).fit(np.asfortranarray(table), y)
        trees = [
            Trees.single(tree.feature, tree.threshold, tree.children_right, tree.value.ravel())
            for tree in (each.tree_ for each in forest.estimators_)
        ]
        return Trees.joining(trees), forest.feature_importances_
