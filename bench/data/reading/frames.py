"""DataFrames, read as the file that they would make."""

from typing import Any

import pandas as pd
import pyarrow as pa
from rdkit import Chem

from bench.chem.parse import smiles_of
from bench.data.reading.grid import Grid, stack


def cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(float(cell)).removesuffix(".0")  # the id 7 may come as 7.0
    return smiles_of(cell) if isinstance(cell, Chem.Mol) else str(cell)


def _texts(column: pd.Series) -> list[str]:
    # A float32 is written with its own few digits, and not those of the nearest float64.
    cells = column.astype("str") if column.dtype == "float32" else column
    return [
        "" if gone else cell_text(cell) for cell, gone in zip(cells, column.isna(), strict=True)
    ]


def _typed(column: pd.Series) -> list[bool]:
    if column.dtype == object:
        return [isinstance(cell, float) for cell in column]
    return [pd.api.types.is_numeric_dtype(column)] * len(column)


def read_frame(frame: pd.DataFrame) -> Grid:
    """Every row is kept, numbered from 1. An index with a name counts as a column."""
    if named := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(named)
    columns = [column for _, column in frame.items()]
    texts = pa.array([text for column in columns for text in _texts(column)], pa.large_string())
    cells = stack([(range(1, len(frame) + 1), texts)], len(columns))
    typed = pd.DataFrame(dict(enumerate(map(_typed, columns))), cells.index)
    return Grid(list(map(str, frame.columns)), cells, typed=typed)
