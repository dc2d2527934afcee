"""Tasks and their rows.

Rows are a DataFrame indexed by `id` (unique text), with `smiles` and the label `value`. Optional
columns: `name`, `sd` (of replicates), `source`, `trusted` (bool), and `melting_point` (K, supplied
as an input to a solubility task).
"""

import hashlib
from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import BaseModel

# An allow-list, so that a new column of a loader cannot carry a label to a model.
INPUT_COLUMNS = ("smiles", "source", "trusted", "melting_point")


class Subset(BaseModel, frozen=True):
    """The test molecules whose measured value lies between `low` and `high`, inclusive."""

    label: str
    low: float
    high: float


class TaskInfo(BaseModel, frozen=True):
    name: str
    title: str
    quantity: str
    unit: str
    metric: Literal["rmse", "mae"] = "rmse"  # what the board ranks by
    tolerance: float  # an error up to this counts as `within`
    noise_floor: tuple[float, float] | None = None  # lowest and highest estimate
    subsets: dict[str, Subset] = {}
    post_hoc: bool = False  # a blind challenge whose labels are now public


class DataRef(BaseModel, frozen=True):
    """Names a set of rows without holding them."""

    name: str
    label: str
    n: int
    hash: str


@dataclass(frozen=True)
class Dataset:
    name: str
    label: str
    rows: pd.DataFrame

    @property
    def inputs(self) -> pd.DataFrame:
        """The rows as featurizers and models may see them: without labels."""
        return self.rows[[column for column in INPUT_COLUMNS if column in self.rows]]

    @property
    def ref(self) -> DataRef:
        content = frame_hash(self.rows[["smiles", "value"]].sort_index())
        return DataRef(name=self.name, label=self.label, n=len(self.rows), hash=content)


@dataclass(frozen=True)
class Benchmark:
    task: TaskInfo
    train: Dataset
    test: Dataset
    overlap_allowed: bool = False  # a published split is kept, and its overlap counted


def frame_hash(frame: pd.DataFrame) -> str:
    # Ten digits, so that the last bit of a platform's logarithm makes no other data set.
    text = frame.to_csv(float_format="%.10g", lineterminator="\n")
    return hashlib.sha256(text.encode()).hexdigest()
