"""A test set as pages and figures show it: by name, and in the unit that its owner gave."""

from functools import cached_property
from typing import Any

import pandas as pd

from bench.data.writing import csv_text
from bench.dataset import RELATION, Dataset, TaskInfo
from bench.features import Array
from bench.reports.scale import Scale
from bench.runtime.cache import digest

from .. import wording
from ..formats import one_line
from ..sheets import csv_sheet
from .axes import Axis


class Molecules(Scale):
    def __init__(self, test: Dataset, task: TaskInfo) -> None:
        super().__init__(test.rows, task)
        rows, ids = test.rows, test.rows.index.to_series()
        self.task, self._rows = task, rows
        self.names: list[str] = rows.get("name", ids).replace("", None).fillna(ids).tolist()
        self.smiles: list[str] = rows["smiles"].tolist()

    def text(self, placed: float, relation: str = "=") -> str:
        number = (
            f"{float(f'{10**placed:.3g}'):g}" if self.log else wording.number(placed, self.task)
        )
        return number if relation == "=" else f"{relation} {number}"

    def axis(self, name: str, *others: Array) -> Axis:
        return Axis.around(f"{name} ({self.unit})", [self.measured, *others], log=self.log)

    def rounded(self, values: Array) -> list[float]:
        return list(values.round(wording.decimals(self.task) + 2).tolist())

    @property
    def at_ceiling(self) -> float | None:
        """The share of values that the assay's upper limit has cut off."""
        ceiling = self.task.ceiling
        return None if ceiling is None else float((self._rows["value"] >= ceiling - 1e-9).mean())

    @property
    def structures(self) -> pd.DataFrame:
        return pd.DataFrame({"id": self._rows.index, "name": self.names, "smiles": self.smiles})

    @cached_property
    def csv_lines(self) -> list[str]:
        """The header and each molecule's line, to which columns of predictions can be added."""
        measured = self._rows.filter([RELATION, "value"]).reset_index(drop=True)
        named = measured.rename(columns={"value": f"measured ({one_line(self.task.unit)})"})
        sheet = csv_sheet(csv_text(self.structures.join(named)))
        return [line.removesuffix("\n") for line in (sheet.head, *sheet.rows)]

    @cached_property
    def stamp(self) -> str:
        return digest(self.described, self.task.model_dump())

    @cached_property
    def described(self) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in ("names", "smiles", "relations", "unit", "log")},
            "measured": self.rounded(self.measured),
            "decimals": wording.decimals(self.task),
        }
