"""The account of a file: one line for each of its rows, saying what became of the row and why."""

from collections.abc import Mapping

import pandas as pd

from bench.errors import InputError

TRAIN, TEST = "train", "test"
REJECTED = "rejected"  # the row is at fault
WITHHELD = "withheld"  # the row is sound, and would leak
SKIPPED = "skipped"  # the row was not asked for, or is in the set already
MERGED, CONFLICT, CHANGED, FLAGGED = "merged", "conflict", "changed", "flagged"
LEFT_OUT = (REJECTED, WITHHELD, SKIPPED)
LOG_COLUMNS = ["id", "smiles", "row", "file", "action", "cause", "reason"]


def place(row: int, file: str) -> str:
    return f"row {row} of {file}" if file else f"row {row}"


class Ledger:
    """`rows` starts with `id`, `smiles` and `written` (the value), and is indexed by row number.

    `file` is empty but for a file that was appended. Rows of earlier files have negative labels.
    """

    def __init__(self, rows: pd.DataFrame, file: str = "") -> None:
        self.rows = rows.assign(row=rows.index, file=file, outcome="").rename_axis(None)
        self._notes: list[tuple[int, str, str, str]] = []
        self._earlier_logs: list[pd.DataFrame] = []

    @property
    def open(self) -> pd.DataFrame:
        """The rows that have not been left out."""
        return self.rows[~self.rows["outcome"].isin(LEFT_OUT)]

    @property
    def undecided(self) -> pd.DataFrame:
        """The open rows that have no side yet."""
        return self.rows[self.rows["outcome"] == ""]

    def require_undecided(self) -> pd.DataFrame:
        if (rows := self.undecided).empty:
            raise InputError(f"No row of the file can be used.\n{self.first_faults()}")
        return rows

    def first_faults(self) -> str:
        faults = sorted(note for note in self._notes if note[1] in (REJECTED, WITHHELD))
        return "\n".join(f"{self.place(label)}: {reason}" for label, _, _, reason in faults[:5])

    def place(self, label: int) -> str:
        return place(self.rows.at[label, "row"], self.rows.at[label, "file"])

    def note(self, action: str, cause: str, reasons: "Mapping[int, str] | pd.Series[str]") -> None:
        """`cause` is a few words to count by, and `reasons` explains each row."""
        self._notes += [(label, action, cause, reason) for label, reason in reasons.items()]
        if action in LEFT_OUT:
            self.rows.loc[list(reasons.keys()), "outcome"] = action

    def carry(self, rows: pd.DataFrame, log: pd.DataFrame) -> None:
        """Put the rows of earlier files first. Their replicates will be merged anew."""
        self.rows = pd.concat([rows.set_axis(range(-len(rows), 0)), self.rows])
        self._earlier_logs = [log[~log["action"].isin([MERGED, CONFLICT])]]

    def log(self) -> pd.DataFrame:
        notes = pd.DataFrame(self._notes, columns=["label", "action", "cause", "reason"])
        notes = notes.join(self.rows[["id", "smiles", "row", "file"]], on="label")
        log = pd.concat([*self._earlier_logs, notes])[LOG_COLUMNS].astype({"row": int})
        order = {file: turn for turn, file in enumerate(self.rows["file"].unique())}
        return log.assign(turn=log["file"].map(order)).sort_values(["turn", "row"])[LOG_COLUMNS]
