"""The account of a file: one line for each of its rows, saying what became of the row and why."""

from collections.abc import Mapping

import pandas as pd

from bench.errors import InputError

TRAIN, TEST = "train", "test"
REJECTED = "rejected"  # the row is at fault
WITHHELD = "withheld"  # the row is sound, and would leak
MERGED, CONFLICT, CHANGED = "merged", "conflict", "changed"


class Ledger:
    """`rows` is indexed by row number. It starts with `id`, `smiles` and `written` (the value)."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows.assign(outcome="")
        self._notes: list[tuple[int, str, str, str]] = []

    @property
    def open(self) -> pd.DataFrame:
        """The rows that have not been left out."""
        return self.rows[~self.rows["outcome"].isin([REJECTED, WITHHELD])]

    def require_open(self) -> pd.DataFrame:
        if self.open.empty:
            raise InputError(f"No row of the file can be used.\n{self.first_faults()}")
        return self.open

    def first_faults(self) -> str:
        faults = sorted(note for note in self._notes if note[1] in (REJECTED, WITHHELD))
        return "\n".join(f"row {row}: {reason}" for row, _, _, reason in faults[:5])

    def note(self, action: str, cause: str, reasons: "Mapping[int, str] | pd.Series[str]") -> None:
        """`cause` is a few words to count by, and `reasons` explains each row."""
        self._notes += [(row, action, cause, reason) for row, reason in reasons.items()]
        if action in (REJECTED, WITHHELD):
            self.rows.loc[list(reasons.keys()), "outcome"] = action

    def log(self) -> pd.DataFrame:
        notes = pd.DataFrame(self._notes, columns=["row", "action", "cause", "reason"])
        notes = notes.join(self.rows[["id", "smiles"]], on="row").sort_values("row", kind="stable")
        return notes[["id", "smiles", "row", "action", "cause", "reason"]]
