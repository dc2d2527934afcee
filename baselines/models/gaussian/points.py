"""Features as the kernel sees them."""

from dataclasses import dataclass

import numpy as np

from bench.features import Array, Features
from bench.prediction.adapters import Imputer


@dataclass(frozen=True)
class Points:
    """One array for each factor of the kernel: scaled descriptors (float) or counts (unsigned)."""

    parts: tuple[Array, ...]

    def __len__(self) -> int:
        return len(self.parts[0])

    def __getitem__(self, positions: slice | Array) -> "Points":
        return Points(tuple(part[positions] for part in self.parts))


def is_table(part: Array) -> bool:
    return bool(part.dtype.kind == "f")


class TableScaler:
    """Standardises columns after drawing in their tails, whatever unit they are in."""

    def __init__(self, table: Array) -> None:
        self.imputer = Imputer(table)
        deviations = np.abs(self.imputer(table).astype(float) - self.imputer.medians)
        self.width = 2 * _nonzero(deviations.mean(axis=0))
        drawn_in = self._drawn_in(table)
        self.mean, self.sd = drawn_in.mean(axis=0), _nonzero(drawn_in.std(axis=0))

    def _drawn_in(self, table: Array) -> Array:
        centred = self.imputer(table).astype(float) - self.imputer.medians
        return np.asarray(np.arcsinh(centred / self.width))

    def __call__(self, table: Array) -> Array:
        return np.ascontiguousarray((self._drawn_in(table) - self.mean) / self.sd)


def _nonzero(scales: Array) -> Array:
    return np.where(scales > 0, scales, 1.0)


class Encoder:
    """Joins all tables into one part, and keeps each fingerprint as a part of its own."""

    def __init__(self, X: Features) -> None:
        tables = X.of_kind("table")
        self.scaler = TableScaler(tables.matrix()) if tables.blocks else None

    def __call__(self, X: Features) -> Points:
        table = [self.scaler(X.of_kind("table").matrix())] if self.scaler else []
        counts = [
            np.ascontiguousarray(block.values.clip(max=np.uint16(65535)), dtype=np.uint16)
            for block in X.of_kind("fingerprint").blocks
        ]
        return Points((*table, *counts))
