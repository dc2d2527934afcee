"""The choices of `bench data add`."""

import math
from dataclasses import dataclass

from bench.errors import InputError, unknown_name

SPLITS = ("random", "scaffold", "butina", "date", "file")


@dataclass(frozen=True)
class Settings:
    target: str | None = None  # may be left out where only one column holds numbers
    unit: str | None = None  # of the file's values, or the column that gives each row's
    property_name: str | None = None
    keep_unit: bool = False
    keep_qualified: bool = False  # take >300 as 300 and 210 (dec) as 210
    tolerance: float | None = None
    split: str | None = None
    split_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    test_fraction: float = 0.3
    seed: int = 0

    def __post_init__(self) -> None:
        if self.split is not None and self.split not in SPLITS:
            raise unknown_name("split", self.split, SPLITS)
        if len(self._splits_asked) > 1:
            raise InputError(f"Choose one split, not {' and '.join(sorted(self._splits_asked))}.")
        if not 0 < self.test_fraction < 1:
            raise InputError(f"The test fraction lies between 0 and 1, not {self.test_fraction}.")
        if self.seed < 0:
            raise InputError("The seed cannot be negative.")
        if self.tolerance is not None and not 0 < self.tolerance < math.inf:
            raise InputError("The tolerance is a number above zero.")

    @property
    def _splits_asked(self) -> set[str]:
        asked = (self.split, self.split_column and "file", self.date_column and "date")
        return set(filter(None, asked))

    @property
    def split_asked(self) -> str | None:
        return next(iter(self._splits_asked), None)
