"""The dense network of Conn et al. 2023: three shrinking ReLU layers on scaled descriptors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bench.features import Array, Features

from ..deep import keras
from .neural import Batch, NeuralModel
from .scaling import BoundedScaler
from .settings import Fraction, Positive, Widths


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
    widths: Widths = (300, 100, 50)
    dropout: Fraction = 0.0
    max_deviations: Positive = 5.0

    def adapt(self, X: Features) -> None:
        self.scaler_ = BoundedScaler(X, self.max_deviations)

    def new_network(self) -> DenseLayers:
        return DenseLayers(self.widths, self.dropout)

    def encode(self, X: Features) -> Array:
        return self.scaler_(X)

    def collate(self, items: Array) -> Batch:
        return (items,)

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        return 48.0 * n_rows * n_columns
