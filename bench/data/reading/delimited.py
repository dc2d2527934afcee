"""CSV and its kin: text with commas, semicolons, tabs, bars or spaces between the cells."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice

from bench.data.reading import listings
from bench.data.reading.grid import Grid, Part, batches, by_column, check_rows, filled, stack
from bench.data.reading.header import SEARCHED_ROWS, find_header
from bench.data.reading.listings import SPACE
from bench.errors import InputError
from bench.runtime import limits

_SEPARATORS = ",\t;|"
_CODE_FENCE = "```"  # comes along when a table is copied from a page
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def _records(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))
    if separator == SPACE:
        return map(listings.split_at_spaces, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _top(text: str, separator: str) -> list[list[str]]:
    rows = []
    try:
        for row in islice(_records(text, separator, strict=False), SEARCHED_ROWS):
            rows.append(row)
    except csv.Error:
        pass  # reported with its row when the whole file is read
    return rows


@dataclass(frozen=True)
class _Layout:
    separator: str
    names: list[str]
    header_row: int  # 0 without a header


def _numbered(text: str, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    number, has_begun = 0, bool(layout.header_row)
    try:
        for number, row in enumerate(_records(text, layout.separator), start=1):
            line = "".join(row).strip()
            if not layout.header_row and listings.is_comment(row):
                continue
            has_begun = has_begun or bool(line)
            if number > layout.header_row and has_begun and line != _CODE_FENCE:
                is_spaced = layout.separator == SPACE
                yield number, listings.fit_to_names(row, layout.names, number) if is_spaced else row
    except csv.Error as error:
        raise InputError(
            f"row {number + 1} has a stray quotation mark or an overlong cell ({error})."
        ) from None


def _body(text: str, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    # A line of two quotation marks is how pandas writes an empty cell, so it is no blank line.
    def is_blank(row: list[str]) -> bool:
        return not "".join(row).strip() and not (row == [""] and len(layout.names) == 1)

    return filled(_numbered(text, layout), is_blank, len(layout.names))


def _parts(rows: Iterator[tuple[int, list[str]]], width: int) -> Iterator[Part]:
    lengths: set[int] = set()
    first_long = 0
    for batch in batches(rows, width):
        for number, row in batch:
            lengths.add(len(row) or width)
            if len(row) > width:
                first_long = first_long or number
            # A separator at the end of every row is harmless. In some rows only, it has split a
            # value such as 1,5 and moved the cells after it.
            if first_long and (len(lengths) > 1 or "".join(row[width:]).strip()):
                raise InputError(
                    f"row {first_long} has more cells than the header's {width}. "
                    "Put quotation marks around any value that holds the separator."
                )
        cells = [row[:width] + [""] * (width - len(row)) for _, row in batch]
        yield [number for number, _ in batch], by_column(cells)


def _layout(text: str, expected: Collection[str]) -> _Layout:
    tops = {separator: _top(text, separator) for separator in _SEPARATORS + SPACE}
    headers = {separator: find_header(rows, expected) for separator, rows in tops.items()}
    separator = max(_SEPARATORS, key=headers.__getitem__)
    if not headers[separator].width:
        raise InputError("it holds no table.")
    if headers[separator].width == 1 and " |" in text:  # the commas of a CXSMILES part no cells
        separator = "\t"
    if not headers[separator].known:
        below = tops[SPACE][headers[SPACE].position + 1 :]
        if headers[SPACE].known and listings.structure_column(below)[0]:
            separator = SPACE
        elif bare := listings.headerless(tops):
            return _Layout(*bare, header_row=0)
    position = headers[separator].position
    names = tops[separator][position]
    return _Layout(separator, names[names[0] == "#" and separator == SPACE :], position + 1)


def read_delimited(text: str, expected: Collection[str]) -> Grid:
    layout = _layout(text, expected)
    names = layout.names
    if "\0" in "".join(names).strip("\0"):
        raise InputError("it is no table of text. If it is UTF-16, give --encoding utf-16-le.")
    if max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS:  # quicker than reading
        check_rows(sum(1 for _ in islice(_body(text, layout), limits.MAX_ROWS + 1)))
    cells = stack(_parts(_body(text, layout), len(names)), len(names))
    return Grid(names, cells, point_is_decimal=layout.separator in (",", SPACE))
