"""A model's search space, as its YAML writes it: a list of choices, or `{low, high, log, step}`."""

import math
from typing import Any

from bench.catalog import Config
from bench.errors import InputError, Unsuitable


def check_space(space: Config, search: str) -> None:
    for name, options in space.items():
        is_range = isinstance(options, dict) and {"low", "high"} <= set(options)
        if is_range and set(options) <= {"low", "high", "log", "step"}:
            if search == "grid" and "step" not in options:
                raise Unsuitable(f"a grid cannot cover the range of {name}: use search=tpe")
        elif not (isinstance(options, list) and options):
            raise InputError(
                f"space.{name} must be a list of choices, or low and high with log or step"
            )


def choices(options: Any) -> list[Any]:
    """Every value that a grid tries."""
    if isinstance(options, list):
        return options
    low, high, step = options["low"], options["high"], options["step"]
    return [round(low + step * i, 12) for i in range(int((high - low) / step + 1e-9) + 1)]


def grid_size(space: Config) -> int:
    return math.prod(len(choices(options)) for options in space.values())
