"""Descriptors as a network's input."""

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bench.features import Array, Features


class BoundedScaler:
    """ReLU layers extrapolate without limit, so each descriptor is held to its training range,
    and to `max_deviations` standard deviations from its mean. It keeps plain arrays alone.
    """

    def __init__(self, X: Features, max_deviations: float) -> None:
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        values = imputer.fit_transform(_finite_or_missing(X))
        scaler = StandardScaler().fit(values)
        self.medians, self.means, self.scales = imputer.statistics_, scaler.mean_, scaler.scale_
        self.lowest, self.highest = values.min(axis=0), values.max(axis=0)
        self.max_deviations = max_deviations

    def __call__(self, X: Features) -> Array:
        values = _finite_or_missing(X)
        values = np.where(np.isnan(values), self.medians, values).clip(self.lowest, self.highest)
        scaled: Array = ((values - self.means) / self.scales).astype(np.float32)
        return np.clip(scaled, -self.max_deviations, self.max_deviations)


def _finite_or_missing(X: Features) -> Array:
    values = X.matrix().astype(np.float64)  # squares of large descriptors overflow float32
    values[np.isinf(values)] = np.nan
    return values
