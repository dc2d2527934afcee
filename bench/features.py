"""What a model is given: blocks of features for a list of molecules."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bench.dataset import side_label_columns

Array = NDArray[Any]
Kind = Literal["table", "fingerprint", "graph"]


@dataclass(frozen=True)
class Block:
    """One featurizer's output.

    A table is float32, with NaN for missing values. A fingerprint holds counts or bits, as
    unsigned integers. A graph block holds one object for each molecule, and has no columns.
    """

    name: str
    kind: Kind
    columns: tuple[str, ...]
    values: Array


@dataclass(frozen=True)
class Features:
    """Indexed by position like an array, so scikit-learn's cross-validation can split it."""

    rows: pd.DataFrame  # `Dataset.inputs`; in `fit`, also `Dataset.side_labels`
    blocks: tuple[Block, ...]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, positions: Any) -> "Features":
        if isinstance(positions, tuple):  # scikit-learn indexes as X[positions, ...]
            positions = positions[0]
        blocks = tuple(replace(block, values=block.values[positions]) for block in self.blocks)
        return Features(self.rows.iloc[positions], blocks)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), sum(len(block.columns) for block in self.blocks)

    @property
    def columns(self) -> list[str]:
        """The names of `matrix`'s columns, as `featurizer:column`."""
        return [f"{block.name}:{column}" for block in self.blocks for column in block.columns]

    def without_labels(self) -> "Features":
        return Features(self.rows.drop(columns=side_label_columns(self.rows)), self.blocks)

    def of_kind(self, kind: Kind) -> "Features":
        return Features(self.rows, tuple(block for block in self.blocks if block.kind == kind))

    def named(self, names: Iterable[str]) -> "Features":
        by_name = {block.name: block for block in self.blocks}
        return Features(self.rows, tuple(by_name[name] for name in names))

    def matrix(self) -> Array:
        """Tables and fingerprints side by side, as a new float32 array."""
        parts = [block.values for block in self.blocks if block.kind != "graph"]
        return np.concatenate(parts or [np.empty((len(self), 0))], axis=1, dtype=np.float32)
