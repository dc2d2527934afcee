"""From a path to a table. Formats are told by content, since exports often misname them."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from bench.data.reading.archives import OPENERS, ZIP, unpack
from bench.data.reading.delimited import read_delimited
from bench.data.reading.frames import read_frame
from bench.data.reading.grid import Grid, check_size
from bench.data.reading.header import ID_NAMES, OTHER_NOTATIONS, SMILES_NAMES
from bench.data.reading.options import ReadOptions
from bench.data.reading.parquet import read_parquet
from bench.data.reading.sdf import is_sdf, read_sdf
from bench.data.reading.spreadsheet import read_spreadsheet
from bench.data.reading.table import Table
from bench.errors import InputError
from bench.runtime import limits

_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
_SDF_SUFFIXES = (".sdf", ".sd", ".mol")


def _grid(path: Path, options: ReadOptions, expected: Collection[str]) -> Grid:
    check_size(path.stat().st_size)
    with path.open("rb") as file:
        data = file.read(limits.MAX_FILE_BYTES + 1)
    check_size(len(data))  # a pipe tells its size only now
    data, name = unpack(data, path.name)
    if not data:
        raise InputError("it is empty, and so holds no table.")
    if data.startswith(_WORKBOOKS):
        return read_spreadsheet(data, options.sheet, expected)
    if data.startswith(b"PAR1"):
        return read_parquet(data)
    if data[257:262] == b"ustar" or data.startswith(tuple(OPENERS)):
        raise InputError("it holds an archive. Unpack it first.")
    encodings = [options.encoding] if options.encoding else ["utf-8", "windows-1252"]
    text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    del data
    if name.lower().endswith(_SDF_SUFFIXES) or is_sdf(text):
        return read_sdf(text)
    return read_delimited(text, expected)


def read_table(
    source: Path | str | pd.DataFrame,
    options: ReadOptions | None = None,
    expect: Collection[str] = (),
) -> Table:
    """The table in a file or a DataFrame, or an InputError that says why there is none.

    `expect` names columns, beside those of ids and structures, that help to find the header.
    """
    options = options or ReadOptions()
    if isinstance(source, pd.DataFrame):
        return Table(Path("the DataFrame"), read_frame(source), options)
    path = Path(source)
    named = [name for name in (options.smiles, options.id) if name]
    try:
        grid = _grid(path, options, [*SMILES_NAMES, *OTHER_NOTATIONS, *ID_NAMES, *named, *expect])
    except InputError as error:
        raise InputError(f"Cannot read {path}: {error}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    table = Table(path, grid, options)
    if table.cells.empty and grid.drawn is None:
        raise InputError(f"Cannot read {path}: it has a header and no rows.")
    return table
