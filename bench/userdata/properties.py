"""The properties that a user's set can share with the built-in ones: `conf/properties.yaml`."""

import re
from functools import cache
from importlib import resources
from typing import Literal

import yaml
from pydantic import BaseModel


class Property(BaseModel, frozen=True):
    unit: str
    metric: Literal["rmse", "mae"]
    tolerance: float
    possible: tuple[float, float]
    usual: tuple[float, float]
    median: tuple[float, float]
    words: str
    solvent: str | None = None  # None where a solvent is no part of the measurement

    def is_named_in(self, text: str) -> bool:
        return _mentions(text, self.words)


class Knowledge(BaseModel, frozen=True):
    properties: dict[str, Property]
    other_quantities: str
    solvents: list[list[str]]
    buffers: list[str]

    def by_unit(self, unit: str) -> tuple[str, Property | None]:
        matches = (item for item in self.properties.items() if item[1].unit == unit)
        return next(matches, ("", None))

    def default_property(self, unit: str, *descriptions: str) -> str:
        """By the unit; empty if there is none, or a description names another quantity."""
        name, known = self.by_unit(unit)
        others = (text for text in descriptions if _mentions(text, self.other_quantities))
        return name if known and all(map(known.is_named_in, others)) else ""

    def is_quantity(self, text: str) -> bool:
        named = (known.is_named_in(text) for known in self.properties.values())
        return len(text) > 1 and (_mentions(text, self.other_quantities) or any(named))

    def solvent(self, text: str) -> str | None:
        """The usual name of a solvent, or None for text that is none."""
        return next((names[0] for names in self.solvents if text.casefold() in names), None)


def words_of(name: str) -> list[str]:
    """`mpQualifier (°C)` gives mp, qualifier and c."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).casefold())


def _mentions(text: str, pattern: str) -> bool:
    spellings = (" ".join(words_of(text)), " ".join(words_of(text.lower())))
    return any(re.search(rf"\b(?:{pattern})\b", words) for words in spellings)


@cache
def knowledge() -> Knowledge:
    text = (resources.files("bench.conf") / "properties.yaml").read_text(encoding="utf-8")
    return Knowledge.model_validate(yaml.safe_load(text))
