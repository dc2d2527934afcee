"""The dense network of Conn et al. 2023: three shrinking ReLU layers on scaled descriptors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from bench.deep import keras
from bench.features import Array, Features

from .neural import Batch, Fraction, NeuralModel, Positive, Widths


class DenseLayers(keras.layers.Layer):
    def __init__(self, widths: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.hidden = [keras.layers.Dense(width, activation="relu") for width in widths]
        self.dropout = keras.layers.Dropout(dropout)
        self.readout = keras.layers.Dense(1)

    def call(self, batch: Any, training: bool = False) -> Any:
        (values,) = batch
        for layer in self.hidden:
            values = self.dropout(layer(values), training=training)
        return self.readout(values)[:, 0]


@dataclass(kw_only=True, eq=False, repr=False)
class DenseNetwork(NeuralModel):
    """ReLU layers extrapolate without limit, so each descriptor is held to its training range,
    and to `max_deviations` standard deviations from its mean.
    """

    widths: Widths = (150, 50, 30)
    dropout: Fraction = 0.0
    max_deviations: Positive = 5.0

    def adapt(self, X: Features) -> None:
        self.imputer_ = SimpleImputer(strategy="median", keep_empty_features=True)
        values = self.imputer_.fit_transform(_finite_or_missing(X))
        self.range_ = values.min(axis=0), values.max(axis=0)
        self.scaler_ = StandardScaler().fit(values)

    def new_network(self) -> DenseLayers:
        return DenseLayers(self.widths, self.dropout)

    def encode(self, X: Features) -> Array:
        values = np.clip(self.imputer_.transform(_finite_or_missing(X)), *self.range_)
        scaled: Array = self.scaler_.transform(values).astype(np.float32)
        return np.clip(scaled, -self.max_deviations, self.max_deviations)

    def collate(self, items: Array) -> Batch:
        return (items,)

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        return 48.0 * n_rows * n_columns


def _finite_or_missing(X: Features) -> Array:
    values = X.matrix().astype(np.float64)  # squares of large descriptors overflow float32
    values[np.isinf(values)] = np.nan
    return values
