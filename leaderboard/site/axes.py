"""The scale of a plot. It is always linear: a logarithmic one is given the logarithms."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bench.features import Array

_MOST_ZEROS = 3
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    label: str
    ticks: tuple[float, ...]  # the first and last are its ends
    log: bool = False

    @classmethod
    def around(
        cls, label: str, values: Any, *, steps: int = 7, whole: bool = False, log: bool = False
    ) -> "Axis":
        """About `steps` round steps that hold the values."""
        low, high = float(np.min(values)), float(np.max(values))
        room = 0.02 * (high - low) or 0.05 * abs(high) or 1.0
        low, high = max(0, low - room) if low >= 0 and not log else low - room, high + room
        least = max((high - low) / steps, 1 if whole or log else 0)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
        numbers = range(math.floor(low / step), math.ceil(high / step) + 1)
        return cls(label, tuple(float(f"{step * number:.10g}") for number in numbers), log)

    @cached_property
    def labels(self) -> list[str]:
        if self.log and max(map(abs, self.ticks)) > _MOST_ZEROS:
            return ["10" + f"{tick:.0f}".translate(_RAISED) for tick in self.ticks]
        values = [10.0**tick for tick in self.ticks] if self.log else self.ticks
        return [f"{value:,g}".replace("-", "−") for value in values]

    def share(self, values: Any) -> Array:
        """How far along the axis each value lies, from 0 to 1."""
        return np.asarray((np.asarray(values) - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]))

    def percent(self, value: float) -> float:
        """The same for one value, held to the ends."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(min(100, max(0, 100 * (value - low) / (high - low))), 2)

    def described(self) -> dict[str, Any]:
        return {"label": self.label, "ticks": self.ticks, "labels": self.labels}
