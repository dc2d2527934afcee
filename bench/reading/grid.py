"""What each format is read into: cells of text, numbered as a spreadsheet numbers its rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from bench import limits
from bench.errors import InputError

_BATCH_CELLS = 500_000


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


def stack(frames: Iterable[pd.DataFrame], width: int) -> pd.DataFrame:
    """Batches of text as one frame, refused as soon as it passes a limit."""
    kept, rows, size = [], 0, 0
    for frame in frames:
        rows += len(frame)
        size += sum(int(column.str.len().sum()) for _, column in frame.items())
        check_rows(rows)
        check_size(size)
        kept.append(frame)
    return pd.concat(kept) if kept else pd.DataFrame(columns=range(width), dtype="str")
