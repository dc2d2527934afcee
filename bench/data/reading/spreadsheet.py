"""Workbooks: XLSX, and the XLS, XLSB and ODS that the same library reads."""

import io
import logging
import zipfile
import zlib
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from bench.data.reading.archives import ZIP
from bench.data.reading.frames import cell_text
from bench.data.reading.grid import Grid, Part, batches, by_column, filled, stack
from bench.data.reading.header import SEARCHED_ROWS, find_header, name_key
from bench.data.reading.stray_cells import compacted
from bench.errors import InputError, unknown_name

log = logging.getLogger(__name__)


def _text(cell: Any) -> str:
    return cell.value if isinstance(cell, CellError) else cell_text(cell)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    return sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())


def _top(sheet: CalamineSheet) -> list[list[str]]:
    return [list(map(_text, row)) for row in islice(_rows(sheet), SEARCHED_ROWS)]


def _choose(book: CalamineWorkbook, name: str | None, expected: Collection[str]) -> CalamineSheet:
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name is not None:
        names = [sheet.name for sheet in worksheets]
        alike = [other for other in names if name_key(other) == name_key(name)]
        if name not in names and len(alike) != 1:
            raise unknown_name("sheet", name, names)
        return load(name if name in names else alike[0])
    visible = (sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible)
    used = [sheet for sheet in map(load, visible) if sheet.start]
    tables = [s for s in used if s.height > 1 and find_header(_top(s), expected).known] or used
    if not tables:
        raise InputError("it holds no table.")
    if len(tables) > 1:
        choices = ", ".join(repr(sheet.name) for sheet in tables)
        raise InputError(f"several sheets hold data. Choose one with --sheet: {choices}.")
    if len(used) > 1:
        log.info("Reading the sheet %r: no other has the expected columns.", tables[0].name)
    return tables[0]


def _grid(sheet: CalamineSheet, expected: Collection[str]) -> Grid:
    top = _top(sheet)
    header = find_header(top, expected)
    if not header.width:
        raise InputError(f"the sheet {sheet.name!r} holds no table.")
    names = top[header.position]
    numbered = islice(enumerate(_rows(sheet), start=1), header.position + 1, None)
    body = filled(numbered, lambda row: row.count("") == len(row), len(names))
    typed = []

    def parts() -> Iterator[Part]:
        for batch in batches(body, len(names)):
            numbers, rows = [number for number, _ in batch], [row for _, row in batch]
            typed.append(pd.DataFrame([[type(c) is float for c in row] for row in rows], numbers))
            yield numbers, by_column(list(map(_text, row)) for row in rows)

    cells = stack(parts(), len(names))
    return Grid(names, cells, typed=pd.concat(typed) if typed else None)


def read_spreadsheet(data: bytes, sheet: str | None, expected: Collection[str]) -> Grid:
    try:
        data = compacted(data) if data.startswith(ZIP) else data
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return _grid(_choose(book, sheet, expected), expected)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"it is no workbook, is damaged, has a password or spans too many cells ({error})."
        ) from None
