"""A sheet is read as one full rectangle, so one cell at XFD1 could make it take gigabytes."""

import io
import re
import zipfile

from bench.data.reading.grid import check_size
from bench.errors import InputError

_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?(?<=\s)r=["'])([A-Z]+)([0-9]+)(?=[^>]*[^/]>)""")
_SMALL = 2_000_000  # cells, at 32 bytes each
_EMPTY_PER_FILLED = 200


def _number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _letters(number: int) -> bytes:
    rest, last = divmod(number - 1, 26)
    return (_letters(rest) if rest else b"") + bytes([65 + last])


def _without_empty_columns(sheet: bytes) -> bytes:
    used, count, last_row = set(), 0, b"0"
    for cell in _CELL.finditer(sheet):
        used.add(cell[2])
        count, last_row = count + 1, cell[3]
    columns, height = sorted(used, key=_number), int(last_row[:9])
    if len(columns) * height > max(10 * _SMALL, _EMPTY_PER_FILLED * count):
        raise InputError(
            f"a sheet is nearly empty, yet reaches row {height} and column "
            f"{columns[-1].decode()}. Delete the stray cells out there."
        )
    if not columns or _number(columns[-1]) * height <= max(_SMALL, 2 * len(columns) * height):
        return sheet
    moved = {column: _letters(number) for number, column in enumerate(columns, start=1)}
    return _CELL.sub(lambda cell: cell[1] + moved[cell[2]] + cell[3], sheet)


def compacted(workbook: bytes) -> bytes:
    """The workbook, with wide gaps between the columns of its sheets closed."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        changed = {}
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                sheet = archive.read(name)
                if (compact := _without_empty_columns(sheet)) is not sheet:
                    changed[name] = compact
        if not changed:
            return workbook
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as written:
            for name in archive.namelist():
                written.writestr(name, changed.get(name) or archive.read(name))
    return copy.getvalue()
