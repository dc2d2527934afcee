"""Sending the sound rows of a ledger to training or test, with no compound on both sides.

A compound that any version of the set has held stays on its side.
"""

import logging
import re
from dataclasses import dataclass
from typing import Self

import pandas as pd

from bench.chem.identity import compound_groups, same_compounds
from bench.data import splits
from bench.data.reading.dates import parse_dates
from bench.data.reading.header import name_key
from bench.errors import InputError
from bench.userdata.columns import Columns
from bench.userdata.ledger import CHANGED, REJECTED, TEST, TRAIN, WITHHELD, Ledger
from bench.userdata.properties import words_of
from bench.userdata.settings import TEST_FRACTION, Settings

log = logging.getLogger(__name__)
_VALIDATION = "validation"
_SIDES = {
    **dict.fromkeys(("train", "training", "trn", "tr"), TRAIN),
    **dict.fromkeys(("test", "testing", "tst", "te", "ts", "holdout", "heldout"), TEST),
    **dict.fromkeys(("val", "valid", "validation", "validate", "dev"), _VALIDATION),
    "trainval": TRAIN,
}
_TRUTH = {**dict.fromkeys(("1", "true", "yes"), True), **dict.fromkeys(("0", "false", "no"), False)}
_SPLIT_COLUMNS = ("split", "splits", "set", "subset", "train/test")
_BY_STRUCTURE = {
    "random": splits.random_split,
    "scaffold": splits.scaffold_split,
    "butina": splits.butina_split,
}
_CUTOFF = re.compile(r"test from (\d{4}-\d\d-\d\d)")


def _side(text: str) -> str:
    return _SIDES.get(re.sub(r"-|(?:set|data)$", "", name_key(text)), "")


def _marks(cells: "pd.Series[str]") -> "pd.Series[str]":
    """A column such as `is_test` names one side, and holds true or false."""
    words = [word for word in words_of(str(cells.name)) if word not in ("is", "in")]
    side, truths = _side("".join(words)), cells.str.lower().map(_TRUTH)
    if side not in (TRAIN, TEST) or truths.isna().any():
        return cells
    return (truths == (side == TEST)).map({True: TEST, False: TRAIN})


def _sides(marks: "pd.Series[str]") -> "pd.Series[str]":
    return marks.map({text: _side(text) for text in marks.unique()})


def _own_split_column(columns: Columns) -> str | None:
    """A file that brings its own split is not split again unasked."""
    if column := columns.table.find("split"):
        return column
    found = []
    for column in columns.levels:
        sides = set(_sides(_marks(columns.table.cells[column]).drop_duplicates()))
        is_named = name_key(column) in _SPLIT_COLUMNS
        if TEST in sides and (is_named or TRAIN in sides):
            found.append(column)
    if len(found) > 1:
        raise InputError(
            f"Several columns hold a split: {', '.join(map(repr, found))}. "
            "Name one with --split-column, or choose another --split."
        )
    return found[0] if found else None


@dataclass(frozen=True)
class Division:
    """A split, with what it needs from the table. Made first, so that a doubt costs no wait."""

    kind: str
    settings: Settings
    marks: pd.Series | None = None  # each row's side as written, or its date

    @classmethod
    def of(cls, columns: Columns, settings: Settings) -> Self:
        table = columns.table
        kind = settings.split_asked or ("file" if _own_split_column(columns) else "random")
        if kind == "date":
            column = table.column(settings.date_column or "date", flag="--date-column")
            return cls(kind, settings, parse_dates(table.cells[column], settings.date_order))
        if kind == "file":
            name = settings.split_column or _own_split_column(columns) or "split"
            column = table.column(name, flag="--split-column")
            return cls(kind, settings, _marks(table.cells[column]))
        return cls(kind, settings)

    def warn_of_unused(self, asked: Settings) -> None:
        if asked.test_fraction is not None and self.kind == "file":
            log.warning(
                "--test-fraction does nothing: the file has its own split. "
                "To split it anew, add --split random."
            )
        if asked.seed is not None and self.kind not in _BY_STRUCTURE:
            log.warning("--seed does nothing: this split is not drawn at random.")

    @property
    def test_rows_in_file(self) -> pd.Index:
        """The rows that the file itself marks as test rows, sound or not."""
        if self.marks is None or self.kind != "file":
            return pd.Index([])
        return self.marks.index[_sides(self.marks) == TEST]

    def apply(self, ledger: Ledger, known: pd.DataFrame, has_ids: bool, before: str = "") -> str:
        """Set the `outcome` of each undecided row. Returns the split in words, after `before`.

        `known` has the `key`, `id`, `smiles` and `side` of each molecule of earlier versions.
        """
        rows, seed = ledger.open, self.settings.seed or 0
        groups = compound_groups(pd.concat([rows["drawing"], known["smiles"]], ignore_index=True))
        compounds, known_compounds = groups[: len(rows)].set_axis(rows.index), groups[len(rows) :]
        was_test = known["side"] == TEST
        settled = rows["key"].map(was_test.set_axis(known["key"]))
        settled = settled.fillna(compounds.map(was_test.groupby(known_compounds.to_numpy()).min()))
        fraction = self.settings.test_fraction or TEST_FRACTION
        if self.marks is None:
            if has_ids and self.kind != "scaffold":
                settled = settled.fillna(_redrawn(rows, known, compounds))
            molecules = rows.assign(settled=settled).drop_duplicates("key")
            molecules = molecules.set_index("key")
            sides = molecules["settled"].dropna().astype(bool)
            chosen = _BY_STRUCTURE[self.kind](molecules["drawing"], fraction, seed, sides)
            is_test, words = rows["key"].map(chosen), f"{self.kind} split, seed {seed}"
        elif self.kind == "date":
            is_test, words = _by_date(ledger, self.marks, compounds, settled, fraction, before)
        else:
            is_test, words = (
                _as_marked(ledger, self.marks, compounds, settled),
                "the file's own split",
            )
        new = ledger.undecided.index
        ledger.rows.loc[new, "outcome"] = is_test[new].map({True: TEST, False: TRAIN})
        _withhold_leaks(ledger)
        is_applied = settled[new].isna().any() and words not in before
        return ", then ".join(filter(None, (before, words * bool(is_applied))))


def _redrawn(rows: pd.DataFrame, known: pd.DataFrame, compounds: "pd.Series[str]") -> pd.Series:
    """A structure that was corrected keeps the side of its id."""
    gone = known[~known["key"].isin(rows["key"])].drop_duplicates("id").set_index("id")
    return rows["id"].map(gone["side"] == TEST).astype(float).groupby(compounds).transform("min")


def _withhold_leaks(ledger: Ledger) -> None:
    train, test = (
        ledger.rows.loc[ledger.rows["outcome"] == side, "drawing"] for side in (TRAIN, TEST)
    )
    reasons = {
        train.index[i]: f"the same compound as test {ledger.place(test.index[j])}"
        for i, j in reversed(same_compounds(train, test))
    }
    ledger.note(WITHHELD, "leak", reasons)


def _as_marked(
    ledger: Ledger, marks: "pd.Series[str]", compounds: "pd.Series[str]", settled: pd.Series
) -> "pd.Series[bool]":
    marks = marks[ledger.undecided.index]
    sides = _sides(marks)
    if len(unknown := marks[(sides == "") & (marks != "")]):
        raise InputError(
            f"Column {marks.name!r}, row {unknown.index[0]}: {unknown.iloc[0]!r} is not train, "
            "validation or test. Correct it, or choose another --split."
        )
    ledger.note(REJECTED, "no side", dict.fromkeys(marks.index[marks == ""], "the split is empty"))
    sides = sides[marks != ""]
    marked, compounds = sides == TEST, compounds[sides.index]
    # A training row beside a test row of its compound is a leak, and is withheld as one.
    is_twin = ~marked & compounds.isin(compounds[marked])
    is_test = settled[sides.index].fillna(marked).astype(bool) & ~is_twin
    stays = is_test[is_test != marked].map({True: "a test", False: "a training"}).astype("str")
    ledger.note(
        CHANGED, "side", "an earlier version made this " + stays + " compound: it stays one"
    )
    moved = sides.index[(sides == _VALIDATION) & ~is_test & ~is_twin]
    ledger.note(CHANGED, _VALIDATION, dict.fromkeys(moved, "a validation row joins training"))
    return is_test


def _by_date(
    ledger: Ledger,
    dates: pd.Series,
    compounds: "pd.Series[str]",
    settled: pd.Series,
    fraction: float,
    before: str,
) -> tuple["pd.Series[bool]", str]:
    undated = ledger.undecided.index.intersection(dates.index[dates.isna()])
    reason = "the date is empty or not understood: write it as 2024-01-31"
    ledger.note(REJECTED, "bad date", dict.fromkeys(undated, reason))
    rows = ledger.require_undecided()
    dates = dates[rows.index]
    first_measured = dates.groupby(compounds[rows.index]).transform("min")
    if kept := _CUTOFF.search(before):
        cutoff = pd.Timestamp(kept[1])
    else:
        cutoff = splits.date_cutoff(first_measured.groupby(rows["key"]).min(), fraction)
    is_test = settled[rows.index].fillna(first_measured >= cutoff).astype(bool)
    # Training holds nothing from the future, and the test set nothing that was known before.
    reason = f"a later measurement of a compound that was known before {cutoff:%Y-%m-%d}"
    ledger.note(WITHHELD, "leak", dict.fromkeys(rows.index[(dates >= cutoff) & ~is_test], reason))
    return is_test, f"split by date, test from {cutoff:%Y-%m-%d}"
