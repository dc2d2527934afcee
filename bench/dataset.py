"""Tasks and their rows.

Rows are a DataFrame indexed by `id` (unique text), with `smiles` and the label `value`. Optional
columns: `name`, `sd` (of replicates), `source`, `trusted` (bool), `relation` (`=`, or `<` or `>`
where the value is a bound), `also:NAME` (another measurement), and what the task `supplies`.
"""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
from pydantic import BaseModel

BORROWED = "borrowed"  # true for the rows that a pool adds to its first training set
SEEN = "seen"  # true for the training rows that a recipe's weights learned from before the run
# An allow-list, so that a new column of a loader cannot carry a label to a model.
INPUT_COLUMNS = ("smiles", "source", "trusted", BORROWED)
RELATION, ALSO = "relation", "also:"


class Subset(BaseModel, frozen=True):
    """The test molecules that meet every condition given."""

    label: str
    low: float | None = None  # of the measured value, inclusive
    high: float | None = None
    without: float | None = None  # a value to leave out, such as a likely placeholder
    exact: bool = False  # no bounds


class TaskInfo(BaseModel, frozen=True):
    name: str
    title: str
    property: str = ""  # tasks of one property can share training sets
    quantity: str
    unit: str
    given_unit: str | None = None  # as a user's file had it, before conversion to `unit`
    supplies: dict[str, str] = {}  # input columns beside the structure, with their units
    ceiling: float | None = None  # values from here up are at the assay's ceiling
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
    supplied: tuple[str, ...] = ()

    @property
    def inputs(self) -> pd.DataFrame:
        """The rows as featurizers and models may see them: without labels."""
        return self.rows.filter([*INPUT_COLUMNS, *self.supplied])

    @property
    def side_labels(self) -> pd.DataFrame:
        """`relation` and `also:NAME`. A model gets them for the rows that it is fitted on."""
        return self.rows[side_label_columns(self.rows)]

    @property
    def ref(self) -> DataRef:
        bounded = RELATION in self.rows and self.rows[RELATION].ne("=").any()
        content = frame_hash(
            self.rows[["smiles", "value", *[RELATION] * int(bounded)]].sort_index()
        )
        return DataRef(name=self.name, label=self.label, n=len(self.rows), hash=content)


@dataclass(frozen=True)
class Benchmark:
    task: TaskInfo
    train: Dataset
    test: Dataset
    overlap_allowed: bool = False  # a published split is kept, and its overlap counted
    # By the label of a borrowed training set: how many of its rows held a test compound.
    removed: dict[str, int] = field(default_factory=dict)


def side_label_columns(rows: pd.DataFrame) -> list[str]:
    return [column for column in rows if column == RELATION or column.startswith(ALSO)]


def frame_hash(frame: pd.DataFrame) -> str:
    # Ten digits, so that the last bit of a platform's logarithm makes no other data set.
    text = frame.to_csv(float_format="%.10g", lineterminator="\n")
    return hashlib.sha256(text.encode()).hexdigest()
