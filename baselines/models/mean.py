"""The null model."""

from typing import Self

import numpy as np

from bench.contracts import Model
from bench.features import Array, Features


class Mean(Model):
    def fit(self, X: Features, y: Array) -> Self:
        self.mean_ = float(np.mean(y))
        return self

    def predict(self, X: Features) -> Array:
        return np.full(len(X), self.mean_)
