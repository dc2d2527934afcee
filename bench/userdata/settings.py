"""The choices of `bench data add`."""

import math
import re
from dataclasses import dataclass

from bench.errors import InputError, unknown_name

SPLITS = ("random", "scaffold", "butina", "date", "file")
TEST_FRACTION = 0.3
NO_COLUMN = "none"


@dataclass(frozen=True)
class Settings:
    """None, False or nothing stands for what the file shows, or the set's last version chose."""

    target: str | None = None  # may be left out where only one column holds numbers
    unit: str | None = None  # of the file's values, or the column that gives each row's
    keep_unit: bool = False
    keep_qualified: bool = False  # take >300 as 300 and 210 (dec) as 210
    tolerance: float | None = None
    split: str | None = None
    split_column: str | None = None
    date_column: str | None = None
    date_order: str | None = None
    test_fraction: float | None = None
    seed: int | None = None
    property_name: str | None = None
    relation: str | None = None  # the column of < and >
    keep_implausible: bool = False
    also: tuple[str, ...] = ()  # other measured columns
    where: tuple[str, ...] = ()  # each as COLUMN=VALUE
    pool: tuple[str, ...] = ()  # columns whose values do not make different measurements

    def __post_init__(self) -> None:
        if self.split is not None and self.split not in SPLITS:
            raise unknown_name("split", self.split, SPLITS)
        if len(self._splits_asked) > 1:
            raise InputError(f"Choose one split, not {' and '.join(sorted(self._splits_asked))}.")
        if self.test_fraction is not None and not 0 < self.test_fraction < 1:
            raise InputError(f"The test fraction lies between 0 and 1, not {self.test_fraction}.")
        if (self.seed or 0) < 0:
            raise InputError("The seed cannot be negative.")
        if self.tolerance is not None and not 0 < self.tolerance < math.inf:
            raise InputError("The tolerance is a number above zero.")
        if self.property_name is not None and not re.fullmatch(
            r"[A-Za-z][\w-]*", self.property_name
        ):
            raise InputError("A property starts with a letter, and holds letters, digits, _ and -.")
        for condition in self.where:
            if "=" not in condition:
                raise InputError(f"Write --where COLUMN=VALUE, not {condition!r}.")

    @property
    def _splits_asked(self) -> set[str]:
        asked = (self.split, self.split_column and "file", self.date_column and "date")
        return set(filter(None, asked))

    @property
    def split_asked(self) -> str | None:
        return next(iter(self._splits_asked), None)
