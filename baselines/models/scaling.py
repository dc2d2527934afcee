"""Descriptors as a network's input."""

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bench.features import Array, Features


class BoundedScaler:
    """ReLU layers extrapolate without limit, so each descriptor is held to its training range,
    and to `max_deviations` standard deviations from its mean.
    """

    def __init__(self, X: Features, max_deviations: float) -> None:
        self.imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        values = self.imputer.fit_transform(_finite_or_missing(X))
        self.range = values.min(axis=0), values.max(axis=0)
        self.scaler = StandardScaler().fit(values)
        self.max_deviations = max_deviations

    def __call__(self, X: Features) -> Array:
        values = np.clip(self.imputer.transform(_finite_or_missing(X)), *self.range)
        scaled: Array = self.scaler.transform(values).astype(np.float32)
        return np.clip(scaled, -self.max_deviations, self.max_deviations)


def _finite_or_missing(X: Features) -> Array:
    values = X.matrix().astype(np.float64)  # squares of large descriptors overflow float32
    values[np.isinf(values)] = np.nan
    return values
