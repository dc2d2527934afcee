"""Where an entry goes wrong: by measured value, by similarity, and molecule by molecule."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bench.features import Array

from .axes import Axis
from .molecules import Molecules

_SIMILARITY = Axis("Tanimoto", (0.0, 0.3, 0.4, 0.5, 0.7, 1.0))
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
    measured: str
    predicted: str


def overall_error(errors: Array, metric: str) -> float:
    return float(abs(errors).mean() if metric == "mae" else np.sqrt((errors**2).mean()))


def _bands(errors: Array, by: Array, axis: Axis, metric: str) -> list[Band]:
    positions = np.searchsorted(axis.ticks[1:-1], by, side="right")
    return [
        Band(f"{low} to {high}", len(own), overall_error(own, metric), own.mean())
        for position, (low, high) in enumerate(pairwise(axis.labels))
        if len(own := errors[positions == position])
    ]


def by_value(errors: Array, molecules: Molecules) -> list[Band]:
    return _bands(errors, molecules.measured, molecules.axis(""), molecules.task.metric)


def by_similarity(errors: Array, similarity: Array, metric: str) -> list[Band]:
    return _bands(errors, similarity, _SIMILARITY, metric)


def worst(errors: Array, predicted: Array, molecules: Molecules) -> list[Miss]:
    return [
        Miss(
            molecules.names[at],
            molecules.smiles[at],
            molecules.text(molecules.measured[at], molecules.relations[at]),
            molecules.text(predicted[at]),
        )
        for at in np.argsort(-abs(errors), kind="stable")[:_WORST]
    ]
