"""What each format is read into: cells of text, numbered as a spreadsheet numbers its rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bench.data.writing import unguard
from bench.errors import InputError
from bench.runtime import limits

# Some rows: their numbers, and their cells column after column. In one array, since a call for
# each column would take minutes on a table of descriptors.
Part = tuple[Sequence[int], pa.Array]
_BATCH_CELLS = 500_000
_INVISIBLE = "\0\u200b\ufeff"


@dataclass(frozen=True)
class Grid:
    names: Sequence[str]
    cells: pd.DataFrame  # columns by position; the index holds row numbers
    point_is_decimal: bool = True  # whether 1.234 needs no further evidence
    typed: pd.DataFrame | None = None  # true where the file stores a number, not text
    # For SDF, where these are no fields: `smiles`, `problem` and `title` of each record.
    drawn: pd.DataFrame | None = None


def check_rows(count: int) -> None:
    if count > limits.MAX_ROWS:
        raise InputError(f"it has more than {limits.MAX_ROWS:,} rows, which is the limit.")


def check_size(unpacked_bytes: int) -> None:
    if unpacked_bytes > limits.MAX_FILE_BYTES:
        raise InputError(
            f"it holds more than {limits.MAX_FILE_BYTES / 1e9:g} GB unpacked, which is the limit."
        )


def batches(rows: Iterable[Any], width: int) -> Iterator[list[Any]]:
    """A few rows at a time, since Python's strings take ten times the memory of a frame's."""
    stream = iter(rows)
    while batch := list(islice(stream, 1 + _BATCH_CELLS // max(width, 1))):
        yield batch


def filled(
    rows: Iterable[tuple[int, list[Any]]], is_blank: Callable[[list[Any]], bool], width: int
) -> Iterator[tuple[int, list[Any]]]:
    """Numbered rows without the blank ones.

    In a table of one column, a blank row before the last is an empty cell, and keeps its place.
    """
    gap: list[int] = []
    for number, row in rows:
        if not is_blank(row):
            yield from ((blank, [""]) for blank in gap)
            yield number, row
            gap.clear()
        elif width == 1 and len(gap) <= limits.MAX_ROWS:
            gap.append(number)


def clean(texts: "pd.Series[str]") -> "pd.Series[str]":
    return unguard(texts.str.strip().str.strip(_INVISIBLE).str.strip().str.normalize("NFC"))


def by_column(rows: Iterable[Sequence[str]]) -> pa.Array:
    return pa.array(list(chain.from_iterable(zip(*rows, strict=True))), pa.large_string())


def stack(parts: Iterable[Part], width: int) -> pd.DataFrame:
    """The cleaned cells as one frame, refused as soon as they pass a limit."""
    numbers: list[int] = []
    columns: list[list[pa.Array]] = [[] for _ in range(width)]
    size = 0
    for part_numbers, texts in parts:
        numbers += part_numbers
        size += pc.sum(pc.binary_length(texts)).as_py() or 0
        check_rows(len(numbers))
        check_size(size)
        cleaned, height = pa.array(clean(pd.Series(texts, dtype="str"))), len(part_numbers)
        for position, column in enumerate(columns):
            column.append(cleaned.slice(position * height, height))
    arrays = (pd.array(pa.chunked_array(column, pa.large_string()), "str") for column in columns)
    return pd.DataFrame(dict(enumerate(arrays)), numbers)
