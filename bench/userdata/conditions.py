"""A set holds one kind of measurement. Rows of several types or solvents are no replicates."""

import re
import shlex
from collections import defaultdict
from collections.abc import Callable

import pandas as pd

from bench.data.reading.header import name_key
from bench.errors import InputError, unknown_name
from bench.userdata.columns import STANDARD_TYPE, Columns
from bench.userdata.ledger import SKIPPED, Ledger
from bench.userdata.properties import knowledge, words_of
from bench.userdata.settings import Settings

_TYPE = re.compile(
    r"((standard|measurement|measure|activity|result|value|solubility|endpoint) ?(type|kind)"
    r"|(end ?point|property|parameter|quantity)( name)?)"
)
_SOLVENT = re.compile(r"(\w+ )*(solvents?|medium|media|vehicle|buffer)( (name|type|smiles))?")
# These may as well describe the compound or the laboratory.
_MAYBE = re.compile(
    r"(\w+ )*(type|assay|conditions?|p ?h|temp|temperature|polymorph|target)( \w)?|t [ck]"
)
_ORIGIN = re.compile("source|data ?set|database|reference|project", re.I)
_NOTHING = ("", "none", "na", "n/a", "nan", "null", "-")


def _level(text: str) -> str:
    """The same for two spellings of one condition."""
    try:
        return f"{float(text):g}"
    except ValueError:
        key = knowledge().solvent(text) or name_key(text)
        return "" if key in _NOTHING else key


def _levels(cells: "pd.Series[str]") -> "pd.Series[str]":
    return cells.map({text: _level(text) for text in cells.unique()})


class Conditions:
    """The columns that say what was measured, and in what."""

    def __init__(self, columns: Columns, settings: Settings, measured: list[str]) -> None:
        self.columns, self.settings, self.cells = columns, settings, columns.table.cells
        names = {c: " ".join(words_of(c)) for c in columns.levels if c not in measured}
        known = knowledge()

        def is_medium(text: str) -> bool:
            return bool(known.solvent(text)) or text.casefold() in known.buffers

        def holds(column: str, is_such: Callable[[str], bool]) -> bool:
            # Remarks fill few cells, and a column of compounds' names holds each solvent once.
            counts = columns.levels[column]
            if counts.sum() < max(2 * len(counts), len(self.cells) / 2) or _ORIGIN.search(column):
                return False
            return 2 * sum(map(is_such, counts.index)) > len(counts)

        self.types = [c for c in names if _TYPE.fullmatch(names[c]) or holds(c, known.is_quantity)]
        self.solvents = [c for c in names if _SOLVENT.fullmatch(names[c]) or holds(c, is_medium)]
        self.maybe = [c for c in names if _MAYBE.fullmatch(names[c])]
        if columns.is_standardised:  # its many other columns describe the source
            self.types, self.maybe = [columns.table.column(STANDARD_TYPE)], []
        self._pooled = {columns.table.column(name, flag="--pool") for name in settings.pool}
        self._chosen: set[str] = set()

    def select(self, ledger: Ledger) -> None:
        """Skip the rows that --where does not ask for. Values of one column are alternatives."""
        wanted = defaultdict(set)
        for condition in self.settings.where:
            name, _, value = condition.partition("=")
            column = self.columns.table.column(name.strip(), flag="--where")
            if _level(value.strip()) not in set(_levels(self.cells[column])):
                raise unknown_name(f"value of {column!r}", value, self.cells[column].unique()[:30])
            wanted[column].add(_level(value.strip()))
        for column, levels in wanted.items():
            cells = self.cells.loc[ledger.undecided.index, column]
            others = cells[~_levels(cells).isin(levels)]
            ledger.note(SKIPPED, "by --where", f"{column} is " + others.map(repr).astype("str"))
            self._chosen.add(column)
        if ledger.undecided.empty:
            raise InputError("No row meets every --where.")

    def values(self, column: str, rows: pd.Index) -> "pd.Series[int]":
        """How many of the rows have each condition, under its first spelling."""
        cells = self.cells.loc[rows, column]
        levels = _levels(cells)
        return cells[levels != ""].groupby(levels).transform("first").value_counts()

    def require_one(self, columns: list[str], rows: pd.Index) -> None:
        for column in columns:
            if (
                column not in self._pooled | self._chosen
                and len(counts := self.values(column, rows)) > 1
            ):
                shown = ", ".join(f"{text!r} ({n} rows)" for text, n in counts[:10].items())
                raise InputError(
                    f"The column {column!r} holds {shown}{', ...' * (len(counts) > 10)}, and a set "
                    "holds one kind of measurement. Choose one, as with --where "
                    f"{shlex.quote(f'{column}={counts.index[0]}')}. "
                    f"If they are one kind, give --pool {shlex.quote(column)}."
                )

    def require_true_replicates(self, rows: pd.DataFrame) -> None:
        """A column that may be a condition is one if it differs between the rows of a molecule."""
        repeated = rows.loc[rows["key"].duplicated(keep=False), "key"]
        for column in (*self.maybe, *self.solvents):
            levels = _levels(self.cells.loc[repeated.index, column])
            if (levels[levels != ""].groupby(repeated).nunique() > 1).any():
                self.require_one([column], rows.index)

    def single(self, rows: pd.Index, earlier: dict[str, str]) -> dict[str, str]:
        """The type and the solvent, by column. They must be those of the `earlier` rows."""
        found = dict(earlier)
        for column in {*self.types, *self.solvents} - self._pooled:
            if len(counts := self.values(column, rows)) != 1:
                continue
            before = found.setdefault(name_key(column), counts.index[0])
            if _level(before) != _level(counts.index[0]):
                raise InputError(
                    f"The column {column!r} holds {counts.index[0]!r}, and the set holds "
                    f"{before!r}. If they are one kind, give --pool {shlex.quote(column)}."
                )
        return dict(sorted(found.items()))

    def property_of(self, target: str, unit: str, rows: pd.Index) -> str:
        """The known property that the rows measure, or empty text if they measure another."""
        types = [text for column in self.types for text in self.values(column, rows).index]
        name = knowledge().default_property(unit, target, *types)
        if not (known := knowledge().properties.get(name)):
            return ""
        solvents = {
            knowledge().solvent(t) for c in self.solvents for t in self.values(c, rows).index
        }
        is_other_type = self.columns.is_standardised and not all(map(known.is_named_in, types))
        return "" if is_other_type or (known.solvent and solvents - {known.solvent, None}) else name
