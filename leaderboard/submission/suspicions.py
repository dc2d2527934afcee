"""Predictions that are too good to be predictions, or too far off to be in the right unit."""

import math
from collections.abc import Callable

import numpy as np

from bench.data.units import ZERO_CELSIUS
from bench.dataset import TaskInfo
from bench.features import Array

_FEWEST = 5  # fewer molecules can agree by chance
# By the task's unit: what the numbers may be instead, and the conversion that would put them right.
_MISTAKES: dict[str, dict[str, Callable[[Array], Array]]] = {
    "K": {"in °C": lambda x: x + ZERO_CELSIUS, "in °F": lambda x: (x - 32) / 1.8 + ZERO_CELSIUS},
    "°C": {"in K": lambda x: x - ZERO_CELSIUS, "in °F": lambda x: (x - 32) / 1.8},
    "log mol/L": {
        "in log µmol/L": lambda x: x - 6,
        "in log mmol/L or log g/L": lambda x: x - 3,
        "natural logarithms": lambda x: x / math.log(10),
        "of the opposite sign": lambda x: -x,
        "concentrations, not their logarithms": lambda x: np.log10(np.maximum(x, 1e-15)),
    },
}


def copied_labels(measured: Array, predicted: Array, task: TaskInfo) -> str | None:
    """Why these look like the labels themselves: in part, rescaled, or with a little noise."""
    spread = measured.std()
    if len(measured) < _FEWEST or spread == 0:
        return None
    equal = int((np.abs(predicted - measured) <= 0.005 * spread).sum())
    if equal >= max(_FEWEST, len(measured) / 4):
        return f"a copy of the labels: {equal:,} of {len(measured):,} equal the measured value"
    if predicted.std() > 0:
        unexplained = spread * math.sqrt(max(0, 1 - np.corrcoef(measured, predicted)[0, 1] ** 2))
        if unexplained < max(0.02 * spread, task.noise_floor[0] / 2 if task.noise_floor else 0):
            return "a copy of the labels: it follows them more closely than measurements repeat"
    return None


def wrong_unit(measured: Array, predicted: Array, task: TaskInfo) -> str | None:
    def rmse(values: Array) -> float:
        return math.sqrt(np.mean((values - measured) ** 2))

    spread = measured.std()
    converted = {name: rmse(fix(predicted)) for name, fix in _MISTAKES.get(task.unit, {}).items()}
    name = min(converted, key=converted.__getitem__, default=None)
    # Put right, they must do about as well as a constant, and far better than they do now.
    if name and converted[name] < min(1.5 * spread, rmse(predicted) / 2):
        return f"wrong unit? The values seem to be {name}; the task is in {task.unit}"
    if abs(bias := np.mean(predicted - measured)) > 2 * spread > 0:
        return f"wrong unit? The values are off by {bias:+.3g}; the task is in {task.unit}"
    return None
