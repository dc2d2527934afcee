"""A user's table: text cells, and the columns that commands look for in them."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from bench.data.reading.grid import Grid, clean
from bench.data.reading.header import ID_NAMES, SMILES_NAMES, column_labels, name_key
from bench.data.reading.numbers import plain_numbers, to_floats
from bench.data.reading.options import ReadOptions
from bench.errors import InputError


class Table:
    """`cells` holds trimmed text, "" where empty, without blank rows.

    Its index, and that of every Series here, is the row number that a spreadsheet would show,
    or the record's number in an SDF or Parquet file.
    """

    def __init__(self, path: Path, grid: Grid, options: ReadOptions) -> None:
        self.path, self.options, self._grid = path, options, grid
        names = list(clean(pd.Series(grid.names, dtype="str")))
        labels = column_labels(names)
        self._positions = {label: position for position, label in enumerate(labels)}
        cells = grid.cells.set_axis(labels, axis=1).rename_axis("row")
        self._keys = {
            label: {name_key(label), name_key(name)}
            for label, name in zip(labels, names, strict=True)
            if name or (cells[label] != "").any()
        }
        self.cells = cells[list(self._keys)]

    def _choices(self, labels: list[str]) -> str:
        shown = ", ".join(repr(label[:60]) for label in labels[:30])
        return shown + (", ..." if len(labels) > 30 else "")

    def find(self, *names: str) -> str | None:
        """The column with one of these names, whatever its letter case. The first name wins."""
        for choices in (names[:1], names[1:]):
            keys = set(map(name_key, choices))
            found = [label for label, own in self._keys.items() if keys & own]
            if any(not self.cells[other].equals(self.cells[found[0]]) for other in found[1:]):
                raise InputError(
                    f"{self.path} has several columns that could be {names[0]!r}: "
                    f"{self._choices(found)}. Name the one to use, or remove the others."
                )
            if found:
                return str(found[0])
        return None

    def column(self, name: str, *others: str, flag: str | None = None) -> str:
        """As `find`, but a missing column is an error, which says to name one with `flag`."""
        found = name if name in self.cells and not others else self.find(name, *others)
        if found is None:
            advice = f" Name the one to use with {flag}." if flag else ""
            raise InputError(
                f"{self.path} has no column {name!r}. "
                f"Its columns are: {self._choices(list(self.cells)) or 'none'}.{advice}"
            )
        return found

    @cached_property
    def id_column(self) -> str | None:
        return self.column(self.options.id) if self.options.id else self.find(*ID_NAMES)

    @property
    def has_structures(self) -> bool:
        return bool(self._grid.drawn is not None or self.options.smiles or self.find(*SMILES_NAMES))

    @property
    def has_ids(self) -> bool:
        """Whether there is an id column, or an SDF whose records have titles that all differ."""
        drawn = self._grid.drawn
        titled = drawn is not None and drawn["title"].is_unique and (drawn["title"] != "").all()
        return bool(self.id_column or titled)

    def ids(self) -> "pd.Series[str]":
        """The file's own ids, or else 1, 2, 3 and so on."""
        if column := self.id_column:
            return self.cells[column]
        if self._grid.drawn is not None and self.has_ids:
            return self._grid.drawn["title"]
        return pd.Series(range(1, len(self.cells) + 1), self.cells.index).astype("str")

    def molecules(self) -> pd.DataFrame:
        """`id`, `smiles` and `problem` for each row. The SMILES are as written, not yet parsed.

        `problem` says why an SDF record gave no SMILES, and is otherwise empty.
        """
        if self.options.smiles:
            smiles, problem = self.cells[self.column(self.options.smiles)], ""
        elif self._grid.drawn is not None:
            smiles, problem = self._grid.drawn["smiles"], self._grid.drawn["problem"]
        else:
            smiles, problem = self.cells[self.column(*SMILES_NAMES, flag="--smiles")], ""
        columns = {"id": self.ids(), "smiles": smiles, "problem": problem}
        return pd.DataFrame(columns, self.cells.index)

    def plain_numbers(self, column: str) -> "pd.Series[str]":
        """A column's text, with the numbers in it rewritten as Python writes them."""
        texts, typed = self.cells[column], self._grid.typed
        written = texts if typed is None else texts.mask(typed[self._positions[column]], "")
        try:
            plain = plain_numbers(written, self.options.decimal, self._grid.point_is_decimal)
        except InputError as doubt:
            raise InputError(f"{self.path}, column {column!r}, {doubt}") from None
        return plain if typed is None else plain.mask(plain == "", texts)

    def numbers(self, column: str) -> "pd.Series[float]":
        """A column's numbers, with NaN for a cell that is not one finite number."""
        return to_floats(self.plain_numbers(column))

    def numeric_columns(self) -> list[str]:
        """The columns, other than the ids, in which most filled cells look like numbers."""
        found = []
        for label, texts in self.cells.items():
            is_number = texts[texts != ""].str.fullmatch(r"\W*\d[\d.,]*(?:[eE]\W?\d+)?")
            if label != self.id_column and is_number.sum() > len(is_number) / 2:
                found.append(str(label))
        return found
