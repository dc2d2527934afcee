"""The 37 blind entries to the second Solubility Challenge (Llinas, Oprisiu and Avdeef 2020)."""

import re
from dataclasses import dataclass

import pandas as pd

from bench.data.download import fetch

from ..caching import curated
from . import sources
from .held_out import load_test_structures

_SET_SIZES = (100, 32)
_NO_OVERLAP_ROW, _COMMERCIAL_ROW, _EXPLANATION_ROW = 13, 15, 17  # cells B14, B16 and B18
_LOST_DECIMAL_MARKS = "TDIPG"


@dataclass(frozen=True)
class Entry:
    code: str
    predictions: pd.DataFrame  # `prediction`, by the ids of both test sets
    declares_no_overlap: bool  # no test molecule was in the training set
    commercial: bool  # software whose training data could not be changed
    explanation: str  # in the entrant's words, where neither applies
    declared_overlap: int | None  # test molecules used in training, over both sets, if counted


@curated
def load_entries() -> list[Entry]:
    """In the workbook's order. Five entries tick both declarations, which exclude each other."""
    sheets = pd.read_excel(fetch(sources.WORKBOOK), None, header=None, engine="calamine")
    del sheets["SET1 and SET2"]
    ids = load_test_structures().index
    return [_entry(str(code), sheet, ids) for code, sheet in sheets.items()]


def _entry(code: str, sheet: pd.DataFrame, ids: pd.Index) -> Entry:
    cells = sheet[1]
    headers = sheet.index[sheet[0] == "COMPOUND"]
    values = pd.concat(
        cells.loc[header + 1 : header + size]
        for header, size in zip(headers, _SET_SIZES, strict=True)
    ).astype(float)
    if code == _LOST_DECIMAL_MARKS:  # -1050 is -1.050, while the two values below 1 kept theirs
        values = values.where(values.abs() < 1, values / 1000)
    text = cells.fillna("").astype(str).str.strip()
    counted = re.match(r"(\d+) molecules", text[_EXPLANATION_ROW])
    return Entry(
        code,
        pd.DataFrame({"prediction": values.to_numpy()}, ids),
        text[_NO_OVERLAP_ROW].lower() == "x",
        text[_COMMERCIAL_ROW].lower() == "x",
        text[_EXPLANATION_ROW],
        int(counted[1]) if counted else None,
    )
