"""A user's table: text cells, and the columns that commands look for in them."""

import re
from functools import cached_property
from pathlib import Path

import pandas as pd

from bench.data.reading.grid import Grid, clean
from bench.data.reading.header import ID_NAMES, SEARCHED_ROWS, SMILES_NAMES, column_labels, name_key
from bench.data.reading.listings import structure_column
from bench.data.reading.numbers import plain_numbers, to_floats
from bench.data.reading.options import ReadOptions
from bench.data.reading.structures import is_other_notation, smiles_in, with_stereo_from
from bench.errors import InputError

# A name such as `scaffold_smiles` says that the column holds other things than the compounds.
_OTHER_MOLECULES = re.compile("scaffold|murcko|core|solvent|fragment|reactant|neighbo", re.I)


class Table:
    """`cells` holds trimmed text, "" where empty, without blank rows if it has several columns.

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

    def find(self, *names: str, flag: str | None = None) -> str | None:
        """The column with one of these names, whatever its letter case. The first name wins."""
        for choices in (names[:1], names[1:]):
            keys = set(map(name_key, choices))
            found = [label for label, own in self._keys.items() if keys & own]
            if any(not self.cells[other].equals(self.cells[found[0]]) for other in found[1:]):
                raise InputError(
                    f"{self.path} has several columns that could be {names[0]!r}: "
                    f"{self._choices(found)}. Name the one to use{f' with {flag}' * bool(flag)}, "
                    "or remove the others."
                )
            if found:
                return str(found[0])
        return None

    def column(self, name: str, *others: str, flag: str | None = None) -> str:
        """As `find`, but a missing column is an error, which says to name one with `flag`."""
        found = name if name in self.cells and not others else self.find(name, *others, flag=flag)
        if found is None:
            advice = f" Name the one to use with {flag}." if flag else ""
            raise InputError(
                f"{self.path} has no column {name!r}. "
                f"Its columns are: {self._choices(list(self.cells)) or 'none'}.{advice}"
            )
        return found

    @cached_property
    def id_column(self) -> str | None:
        return (
            self.column(self.options.id) if self.options.id else self.find(*ID_NAMES, flag="--id")
        )

    @cached_property
    def _structure_columns(self) -> list[str]:
        """Those with a name for structures, and those whose cells show that they hold some."""
        known, found = set(map(name_key, SMILES_NAMES)), []
        tops = self.cells.head(SEARCHED_ROWS).to_numpy(object).T
        for (label, keys), top in zip(self._keys.items(), tops, strict=True):
            is_smiles = "smi" in name_key(label) and structure_column(top[:, None])[0]
            is_drawn = is_smiles or any(map(is_other_notation, top))
            if keys & known or (is_drawn and not _OTHER_MOLECULES.search(label)):
                found.append(label)
        return found

    @property
    def has_structures(self) -> bool:
        return bool(self._grid.drawn is not None or self.options.smiles or self._structure_columns)

    def _structure_column(self) -> str:
        plain, found = SMILES_NAMES[0], self._structure_columns
        for names in ([plain], ["isomeric smiles"], SMILES_NAMES):
            if column := self.find(*names, flag="--smiles"):
                return column
        found = [label for label in found if plain in name_key(label)] or found
        return found[0] if len(found) == 1 else self.column(plain, flag="--smiles")

    @cached_property
    def _structures(self) -> pd.DataFrame:
        if self.options.smiles:
            return smiles_in(self.cells[self.column(self.options.smiles)])
        if self._grid.drawn is not None:
            found, column = self._grid.drawn[["smiles", "problem"]], None
        else:
            found = smiles_in(self.cells[column := self._structure_column()])
        for other in self._structure_columns:
            if other != column:
                found = found.assign(smiles=with_stereo_from(found["smiles"], self.cells[other]))
        return found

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

        `problem` says why a molfile or an InChI gave no SMILES, and is otherwise empty.
        """
        return self._structures.assign(id=self.ids())[["id", "smiles", "problem"]].rename_axis(
            "row"
        )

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

    def numeric_columns(self, form: str = r"\W*\d[\d.,]*(?:[eE]\W?\d+)?") -> list[str]:
        """The columns, other than the ids, in which most filled cells look like numbers."""
        found = []
        for label, texts in self.cells.items():
            is_number = texts[texts != ""].str.fullmatch(form)
            if label != self.id_column and is_number.sum() > len(is_number) / 2:
                found.append(str(label))
        return found
