"""What a worker is told about a fit, and what it answers. Nothing here holds a test label."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench.catalog import Config
from bench.features import Array, Features, Kind
from bench.records.schema import Trial
from bench.runtime.meter import Cost


@dataclass(frozen=True)
class Plan:
    model: Config  # the `_target_` and its parameters
    transformers: Config  # the featurizers that are fitted inside the fold
    space: Config  # empty where nothing is searched
    search: Config
    seed: int
    folder: Path  # in the cache, for finished trials, resamples and the fitted model

    def resample_file(self, number: int) -> Path:
        return self.folder / f"resample-{number}.zip"


@dataclass(frozen=True)
class Examples:
    X: Features
    y: Array
    groups: Array  # equal for rows of the same compound

    def __getitem__(self, positions: Array) -> "Examples":
        return Examples(self.X[positions], self.y[positions], self.groups[positions])


@dataclass(frozen=True)
class Traits:
    accepts: frozenset[Kind]
    learns: bool
    learns_bounds: bool
    caveat: str | None
    memory_bytes: float
    is_pretrained: bool
    runs_a_program: bool


@dataclass(frozen=True)
class ResampleResult:
    predictions: pd.DataFrame
    tuned: dict[str, Any]
    trials: list[Trial]
    cost: Cost


@dataclass(frozen=True)
class FitResult:
    tuned: dict[str, Any]
    trials: list[Trial]
    costs: dict[str, Cost]
    notes: dict[str, Any]
