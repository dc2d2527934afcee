"""Which column holds the values, and which hold their relations and units."""

import re
from collections.abc import Callable
from functools import cached_property

import pandas as pd

from bench.data.reading import Table
from bench.data.reading.header import name_key
from bench.errors import InputError
from bench.userdata.measurements import relation_of
from bench.userdata.properties import words_of
from bench.userdata.settings import NO_COLUMN

# ChEMBL's names for the type and the value of a measurement.
STANDARD_TYPE, STANDARD_VALUE = "standard type", "standard value"
_MOST_LEVELS = 500
_NUMBER = r"\d[\d.,]*(?:[eE]\W?\d+)?"
# A number, a bound or a range, with any degrees or remark: but no date, and no CAS number.
_MEASURED = rf"(?:\W*|ca\.? ?){_NUMBER}(?: ?(?:[-–±]|to) ?-?{_NUMBER})?(?: ?°?[CFK]| ?\(?dec\W*)?"
_UNNAMED = re.compile(r"#\d*|unnamed: ?\d+|\.+\d+|_*index\w*|idx|level_0|row|n[or]\.?|entry", re.I)
_RELATION_WORDS = re.compile(
    r"rel(ation)?|qual(ifier)?|op(erator)?|mod(ifier)?|prefix|sign|censor\w*"
)
_UNIT_WORDS = re.compile("units?|uom")


class Columns:
    def __init__(self, table: Table) -> None:
        self.table = table

    @cached_property
    def levels(self) -> "dict[str, pd.Series[int]]":
        """For each column with few different cells, how often each filled one occurs."""
        few = {
            str(c): cells
            for c, cells in self.table.cells.items()
            if cells.nunique() <= _MOST_LEVELS
        }
        return {column: cells[cells != ""].value_counts() for column, cells in few.items()}

    def share(self, column: str, is_such: Callable[[str], object]) -> float:
        """Of the column's filled cells."""
        counts = self.levels[column]
        return float(sum(n for text, n in counts.items() if is_such(text)) / max(counts.sum(), 1))

    @property
    def is_standardised(self) -> bool:
        return bool(self.table.find(STANDARD_TYPE) and self.table.find(STANDARD_VALUE))

    def target(self, name: str | None, taken: tuple[str, ...] = ()) -> str:
        if name is not None or self.is_standardised:
            return self.table.column(name or STANDARD_VALUE, flag="--target")
        others = {self.table.column(other) for other in taken}
        free = [column for column in self.table.cells if column not in others]
        numeric = [c for c in self.table.numeric_columns(_MEASURED) if c in free]
        numeric = [column for column in numeric if not self._numbers_rows(column)]
        if len(numeric) != 1:
            choices = ", ".join(map(repr, numeric or free))
            raise InputError(f"Name the column of measured values with --target: {choices}.")
        return numeric[0]

    def _numbers_rows(self, column: str) -> bool:
        texts = self.table.cells[column]
        if not texts.str.fullmatch(r"[0-9]{1,9}").all():
            return False
        counts_up = texts.iloc[0] in "01" and (texts.astype(int).diff().iloc[1:] == 1).all()
        return bool(_UNNAMED.fullmatch(column) or (counts_up and len(texts) > 12))

    def relation(
        self, target: str, name: str | None = None, named_only: bool = False
    ) -> str | None:
        """The column that keeps the > of >300, known by what it holds."""
        if name is not None:
            return None if name == NO_COLUMN else self.table.column(name, flag="--relation")
        found = [column for column in self.levels if self._holds_relations(column)]
        own = self._own(target, found, _RELATION_WORDS, named_only)
        if len(own) > 1 and not named_only:
            raise InputError(
                f"Several columns could mark the bounds of {target!r}: {', '.join(map(repr, own))}."
                f" Name the one to use with --relation, or give --relation {NO_COLUMN}."
            )
        return own[0] if own else None

    def _holds_relations(self, column: str) -> bool:
        texts = self.levels[column].index
        signs = [text for text in texts if len(text) < 40 and relation_of(text)]
        if is_named_for_relations(column):
            return bool(signs) or "censor" in column.lower()
        is_symbol = any(re.fullmatch(r"\W*[<>≤≥]\W*", text) for text in signs)
        return is_symbol or self.share(column, signs.__contains__) >= 0.5

    def unit(self, target: str) -> str | None:
        found = [c for c in self.levels if any(map(_UNIT_WORDS.fullmatch, words_of(c)))]
        own = self._own(target, found, _UNIT_WORDS)
        return own[0] if own else None

    def _own(
        self, target: str, found: list[str], role: re.Pattern[str], named_only: bool = False
    ) -> list[str]:
        """Those of `found` that are named after the target; else those named after no column."""

        def kinship(column: str, other: str) -> float:
            stem = {word for word in words_of(column) if not role.fullmatch(word)}
            words = set(words_of(other))
            glued = role.fullmatch(name_key(column).removeprefix(name_key(other)))
            return 1.0 if glued and stem else len(stem & words) / max(len(stem | words), 1)

        measured = [c for c in self.table.cells if c not in found and c != target]
        own = {column: kinship(column, target) for column in found if column != target}
        rivals = {c: max((kinship(c, other) for other in measured), default=0) for c in own}
        named = [c for c in own if own[c] and own[c] >= rivals[c]]
        best = [c for c in named if own[c] == max(map(own.__getitem__, named))]
        # A word that a column shares with a longer name does not make it that column's.
        chosen = best or [c for c in own if rivals[c] < 0.5 and not named_only]
        cells = self.table.cells
        return [c for c in chosen if c == chosen[0] or not cells[c].equals(cells[chosen[0]])]


def is_named_for_relations(column: str) -> bool:
    return any(map(_RELATION_WORDS.fullmatch, words_of(column)))
