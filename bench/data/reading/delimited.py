"""CSV and its kin: text with commas, semicolons, tabs or bars between the cells."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import islice

from bench.data.reading.grid import Grid, Part, batches, by_column, check_rows, stack
from bench.data.reading.header import SEARCHED_ROWS, find_header
from bench.errors import InputError
from bench.runtime import limits

_SEPARATORS = ",\t;|"
_CODE_FENCE = "```"  # comes along when a table is copied from a page
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def _records(text: str, separator: str, strict: bool = True) -> Iterator[list[str]]:
    lines = (line[0] for line in _LINE.finditer(text))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _top(text: str, separator: str) -> list[list[str]]:
    rows = []
    try:
        for row in islice(_records(text, separator, strict=False), SEARCHED_ROWS):
            rows.append(row)
    except csv.Error:
        pass  # reported with its row when the whole file is read
    return rows


def _body(text: str, separator: str, header_row: int) -> Iterator[tuple[int, list[str]]]:
    number = 0
    try:
        for number, row in enumerate(_records(text, separator), start=1):
            if number > header_row and "".join(row).strip() not in ("", _CODE_FENCE):
                yield number, row
    except csv.Error as error:
        raise InputError(
            f"row {number + 1} has a stray quotation mark or an overlong cell ({error})."
        ) from None


def _parts(rows: Iterator[tuple[int, list[str]]], width: int) -> Iterator[Part]:
    lengths: set[int] = set()
    first_long = 0
    for batch in batches(rows, width):
        for number, row in batch:
            lengths.add(len(row))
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


def read_delimited(text: str, expected: Collection[str]) -> Grid:
    tops = {separator: _top(text, separator) for separator in _SEPARATORS}
    headers = {separator: find_header(rows, expected) for separator, rows in tops.items()}
    separator = max(_SEPARATORS, key=headers.__getitem__)
    header = headers[separator]
    if not header.width:
        raise InputError("it holds no table.")
    names = tops[separator][header.position]
    if "\0" in "".join(names).strip("\0"):
        raise InputError("it is no table of text. If it is UTF-16, give --encoding utf-16-le.")
    if (
        max(text.count("\n"), text.count("\r")) > limits.MAX_ROWS
    ):  # counting is quicker than reading
        rows = islice(_body(text, separator, header.position + 1), limits.MAX_ROWS + 1)
        check_rows(sum(1 for _ in rows))
    parts = _parts(_body(text, separator, header.position + 1), len(names))
    return Grid(names, stack(parts, len(names)), point_is_decimal=separator == ",")
