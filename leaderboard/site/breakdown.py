"""Where an entry goes wrong: by measured value, by similarity, and molecule by molecule."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from bench.dataset import Dataset, TaskInfo
from bench.features import Array

from ..evidence import errors_of
from .axes import Axis

_SIMILARITY_EDGES = (0.0, 0.3, 0.4, 0.5, 0.7, 1.0)
_WORST = 8


@dataclass(frozen=True)
class Band:
    label: str
    n: int
    error: float
    bias: float


@dataclass(frozen=True)
class Miss:
    name: str
    smiles: str
    measured: float
    predicted: float


def _bands(errors: Array, by: Array, edges: tuple[float, ...], task: TaskInfo) -> list[Band]:
    power = 2 if task.metric == "rmse" else 1
    positions = np.searchsorted(edges[1:-1], by, side="right")
    return [
        Band(
            f"{low:g} to {high:g}", len(own), np.mean(abs(own) ** power) ** (1 / power), own.mean()
        )
        for position, (low, high) in enumerate(pairwise(edges))
        if len(own := errors[positions == position])
    ]


def by_value(paired: pd.DataFrame, task: TaskInfo) -> list[Band]:
    measured = paired["value"].to_numpy()
    return _bands(errors_of(paired), measured, Axis.around("", measured).ticks, task)


def by_similarity(paired: pd.DataFrame, similarity: Array, task: TaskInfo) -> list[Band]:
    return _bands(errors_of(paired), similarity, _SIMILARITY_EDGES, task)


class Molecules:
    """A test set as the pages show it."""

    def __init__(self, test: Dataset) -> None:
        rows, ids = test.rows, test.rows.index.to_series()
        self.names: list[str] = rows.get("name", ids).replace("", None).fillna(ids).tolist()
        self.smiles: list[str] = rows["smiles"].tolist()
        self.measured: list[float] = rows["value"].round(6).tolist()

    def worst(self, paired: pd.DataFrame) -> list[Miss]:
        predicted = paired["prediction"].to_numpy()
        return [
            Miss(self.names[at], self.smiles[at], self.measured[at], predicted[at])
            for at in np.argsort(-abs(errors_of(paired)), kind="stable")[:_WORST]
        ]
