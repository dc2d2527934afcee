"""A straight line through a few descriptors, and another model for what it leaves."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import HuberRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from bench.contracts import Model
from bench.errors import unknown_name
from bench.features import Array, Features


class OnTrend(Model):
    """Trees cannot predict beyond their training values. The line in `columns` can."""

    def __init__(self, model: Model, columns: Sequence[str]) -> None:
        self.model = model
        self.columns = columns

    @property
    def learns_bounds(self) -> bool:  # type: ignore[override]
        return self.model.learns_bounds

    def _terms(self, X: Features) -> Array:
        known = X.columns
        for column in self.columns:
            if column not in known:
                raise unknown_name("column for the trend", column, known)
        return X.matrix()[:, [known.index(column) for column in self.columns]].astype(float)

    def fit(self, X: Features, y: Array) -> Self:
        terms = self._terms(X)
        line = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), HuberRegressor())
        self.line_ = line.fit(terms, y)
        self.model_ = clone(self.model).fit(X, y - line.predict(terms))
        return self

    def predict(self, X: Features) -> Array:
        return np.asarray(self.line_.predict(self._terms(X)) + self.model_.predict(X))

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        return self.model.estimate_memory(n_rows, n_columns)
