"""Sending the sound rows of a ledger to training or test, with no compound on both sides."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from bench.chem.identity import loose_keys
from bench.data import splits
from bench.data.reading import Table
from bench.data.reading.dates import parse_dates
from bench.data.reading.header import name_key
from bench.errors import InputError
from bench.userdata.ledger import CHANGED, REJECTED, TEST, TRAIN, WITHHELD, Ledger
from bench.userdata.settings import Settings

_VALIDATION = "validation"
_SIDES = {
    **dict.fromkeys(("train", "training", "trainset", "trainingset"), TRAIN),
    **dict.fromkeys(("test", "testing", "testset"), TEST),
    **dict.fromkeys(("val", "valid", "validation", "validationset", "dev"), _VALIDATION),
}
_SPLIT_COLUMNS = ("split", "set", "subset", "train/test")
_BY_STRUCTURE = {
    "random": splits.random_split,
    "scaffold": splits.scaffold_split,
    "butina": splits.butina_split,
}


def _own_split_column(table: Table) -> str | None:
    """A file that brings its own split is not split again unasked."""
    for name in _SPLIT_COLUMNS:
        column = table.find(name)
        if column and (name == "split" or TEST in set(_sides(table.cells[column]))):
            return column
    return None


def _sides(texts: "pd.Series[str]") -> "pd.Series[str]":
    return texts.map({text: _SIDES.get(name_key(text), "") for text in texts.unique()})


@dataclass(frozen=True)
class Division:
    """A split, with what it needs from the table. Made first, so that a doubt costs no wait."""

    kind: str
    settings: Settings
    marks: pd.Series | None = None  # each row's side as written, or its date

    @classmethod
    def of(cls, table: Table, settings: Settings) -> Self:
        kind = settings.split_asked or ("file" if _own_split_column(table) else "random")
        if kind == "date":
            column = table.column(settings.date_column or "date", flag="--date-column")
            return cls(kind, settings, parse_dates(table.cells[column], settings.date_order))
        if kind == "file":
            name = settings.split_column or _own_split_column(table) or "split"
            return cls(kind, settings, table.cells[table.column(name, flag="--split-column")])
        return cls(kind, settings)

    @property
    def test_rows_in_file(self) -> pd.Index:
        """The rows that the file itself marks as test rows, sound or not."""
        if self.marks is None or self.kind != "file":
            return pd.Index([])
        return self.marks.index[_sides(self.marks) == TEST]

    def apply(self, ledger: Ledger) -> str:
        """Set the `outcome` of each open row, and return the split in words."""
        fraction, seed = self.settings.test_fraction, self.settings.seed
        if self.marks is None:
            molecules = ledger.open.groupby("key")["smiles"].min()
            chosen = _BY_STRUCTURE[self.kind](molecules, fraction, seed)
            is_test, words = ledger.open["key"].map(chosen), f"{self.kind} split, seed {seed}"
        elif self.kind == "date":
            is_test, words = _by_date(ledger, self.marks, fraction)
        else:
            is_test, words = _as_marked(ledger, self.marks), "the file's own split"
        kept = ledger.open.index
        ledger.rows.loc[kept, "outcome"] = is_test[kept].map({True: TEST, False: TRAIN})
        return words


def _compounds(rows: pd.DataFrame) -> "pd.Series[str]":
    """Loose keys, by the SMILES that stands for a row's molecule once replicates are merged."""
    return loose_keys(rows.groupby("key")["smiles"].transform("min"))


def _as_marked(ledger: Ledger, marks: "pd.Series[str]") -> "pd.Series[bool]":
    marks = marks[ledger.open.index]
    sides = _sides(marks)
    if len(unknown := marks[(sides == "") & (marks != "")]):
        raise InputError(
            f"Column {marks.name!r}, row {unknown.index[0]}: {unknown.iloc[0]!r} is not train, "
            "validation or test. Correct it, or choose another --split."
        )
    ledger.note(REJECTED, "no side", dict.fromkeys(marks.index[marks == ""], "the split is empty"))
    compounds = _compounds(ledger.open)
    is_test = sides[compounds.index] == TEST
    test_row = {compound: row for row, compound in compounds[is_test][::-1].items()}
    twins = compounds[~is_test & compounds.isin(test_row)]
    reasons = {row: f"the same compound as test row {test_row[c]}" for row, c in twins.items()}
    ledger.note(WITHHELD, "leak", reasons)
    moved = ledger.open.index.intersection(sides.index[sides == _VALIDATION])
    ledger.note(CHANGED, _VALIDATION, dict.fromkeys(moved, "a validation row joins training"))
    return is_test


def _by_date(ledger: Ledger, dates: pd.Series, fraction: float) -> tuple["pd.Series[bool]", str]:
    undated = ledger.open.index.intersection(dates.index[dates.isna()])
    reason = "the date is empty or not understood: write it as 2024-01-31"
    ledger.note(REJECTED, "bad date", dict.fromkeys(undated, reason))
    rows = ledger.require_open()
    dates = dates[rows.index]
    first_measured = dates.groupby(_compounds(rows)).transform("min")
    cutoff = splits.date_cutoff(first_measured.groupby(rows["key"]).min(), fraction)
    # Training holds nothing from the future, and the test set nothing that was known before.
    late = rows.index[(dates >= cutoff) & (first_measured < cutoff)]
    reason = f"a later measurement of a compound that was known before {cutoff:%Y-%m-%d}"
    ledger.note(WITHHELD, "leak", dict.fromkeys(late, reason))
    return first_measured >= cutoff, f"split by date, test from {cutoff:%Y-%m-%d}"
