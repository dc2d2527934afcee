"""The gate's verdicts: one cell for each run that was made or expected."""

from dataclasses import dataclass, field
from typing import Literal, get_args

Status = Literal["regressed", "failed", "missing", "not comparable", "new", "passed"]
WORST_FIRST: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True)
class Cell:
    name: str
    task: str
    status: Status
    notes: list[str] = field(default_factory=list)
    metric: str = ""
    reference: float | None = None
    result: float | None = None
    tolerance: float | None = None


@dataclass(frozen=True)
class Check:
    cells: list[Cell]

    @property
    def exit_status(self) -> int:
        found = {cell.status for cell in self.cells}
        if found & {"regressed", "failed", "missing"}:
            return 1
        return 3 if "not comparable" in found else 0
