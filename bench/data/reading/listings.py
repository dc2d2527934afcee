"""Lists of SMILES, as in .smi files: with spaces between the cells, or without a header."""

import re
from collections.abc import Mapping, Sequence

from bench.chem.parse import parse_fault
from bench.data.reading.header import name_key
from bench.errors import InputError

SPACE = " "
Rows = Sequence[Sequence[str]]
_SAMPLE = 12
_TEXT_COLUMNS = ("id", "name", "title", "comment")
_CELL = re.compile(r'"([^"]*)"(?!\S)|(\S+(?: +\|[^|\s]*\|(?!\S))?)')  # a CXSMILES is one cell
_NO_NAME = re.compile(r"[=@]|[A-Za-z]\d[A-Za-z(]|^[Cc]+\(")  # a faulty SMILES, and no column's name


def split_at_spaces(line: str) -> list[str]:
    return [quoted or bare for quoted, bare in _CELL.findall(line)]


def is_comment(row: Sequence[str]) -> bool:
    return "".join(row).lstrip().startswith(("#", "```"))


def _sample(rows: Rows) -> Rows:
    return [row for row in rows if "".join(row).strip() and not is_comment(row)][:_SAMPLE]


def _is_structure(cell: str) -> bool:
    return cell.startswith("InChI=") or not parse_fault(cell)


def structure_column(rows: Rows) -> tuple[int, int]:
    """How many structures the column with most of them holds, if most rows do; and its place."""
    sample = _sample(rows)
    width = min(max(map(len, sample), default=0), _SAMPLE)
    counts = [sum(_is_structure(row[at]) for row in sample if at < len(row)) for at in range(width)]
    most = max(counts, default=0)
    return (most, counts.index(most)) if most and 2 * most >= len(sample) else (0, 0)


def headerless(tops: Mapping[str, Rows]) -> tuple[str, list[str]] | None:
    """The separator and names for the columns, if the first row holds a structure already."""
    columns = {separator: structure_column(rows) for separator, rows in tops.items()}
    separator = max(("\t", SPACE, ",", ";", "|"), key=lambda each: columns[each][0])
    (count, place), rows = columns[separator], _sample(tops[separator])
    first = "".join(rows[0][place : place + 1]) if count else ""
    if not (_is_structure(first) or _NO_NAME.search(first)) or (separator == SPACE and place):
        return None
    width = max(len(row) for row in tops[separator] if not is_comment(row))
    if separator == SPACE and not _has_columns(rows):
        return separator, ["smiles", "id"]
    names = ["smiles" if at == place else "" for at in range(width)]
    for at in range(width):
        cells = [row[at] for row in rows if at < len(row)]
        if at != place and any(map(str.strip, cells)) and not all(map(_is_measured, cells)):
            names[at] = "id"
            break
    return separator, names


def _is_measured(cell: str) -> bool:
    return not re.search("[A-DF-Za-df-z]", cell) and not re.fullmatch(r"0\d+|\d{4,}", cell.strip())


def _has_columns(rows: Rows) -> bool:
    """Otherwise all that follows the SMILES is its name, as in `CCO compound 1`."""
    if len({len(row) for row in rows}) > 1 or len(rows[0]) < 3:
        return False
    return all(_is_measured(row[-1]) for row in rows) and len({row[1] for row in rows}) > 1


def fit_to_names(row: list[str], names: Sequence[str], number: int) -> list[str]:
    """Only a last cell can hold spaces, or be empty: anywhere else that would move the cells."""
    last = len(names) - 1
    if len(row) <= 1 or len(row) == len(names):
        return row
    if len(row) > len(names) and (last <= 1 or name_key(names[last]) in _TEXT_COLUMNS):
        return [*row[:last], SPACE.join(row[last:])]
    raise InputError(
        f"row {number} has {len(row)} cells between its spaces, and the header has {len(names)}. "
        "Put quotation marks around a cell that is empty or holds a space, or use tabs."
    )
