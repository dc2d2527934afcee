"""CSV for users: their text cannot run as a spreadsheet formula, and our reader restores it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import pandas as pd

from bench.errors import InputError
from bench.runtime.storage import whole_file

# An apostrophe goes before such text. Text that already starts with apostrophes gets one more,
# so that taking one away always gives back what was written.
_FORMULA = r"['\s]*[=+\-@]"
# A number, and the lone = of a column of relations.
_HARMLESS = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|="


def _guard(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    # The csv module does not quote a lone carriage return, which then ends the row.
    texts = column.astype("str").str.replace("\r\n?", "\n", regex=True)
    return texts.mask(texts.str.match(_FORMULA) & ~texts.str.fullmatch(_HARMLESS), "'" + texts)


def unguard(texts: "pd.Series[str]") -> "pd.Series[str]":
    guarded = texts.str.match(f"'{_FORMULA}")
    return texts.mask(guarded, texts.str[1:]) if guarded.any() else texts


def csv_text(frame: pd.DataFrame, *, header: bool = True) -> str:
    """The frame as CSV, without its index. Missing values are empty cells."""
    rows = frame.reset_index(drop=True)
    safe = pd.DataFrame({at: _guard(column) for at, (_, column) in enumerate(rows.items())})
    names = list(_guard(pd.Series(frame.columns, dtype="str")))
    return str(safe.to_csv(index=False, header=names if header else False, lineterminator="\n"))


def check_output(out: Path | None, *inputs: Path) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be a CSV file."""
    if out is None:
        return
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give the name of a file to write.")
    if out.exists() and any(source.exists() and out.samefile(source) for source in inputs):
        raise InputError(f"{out} is the input, and would be overwritten. Choose another name.")
    if out.suffix.lower() in (".xlsx", ".xls", ".ods", ".sdf", ".parquet", ".tsv"):
        raise InputError(f"The output is CSV, so it cannot be named {out.name}.")


@contextmanager
def output(out: Path | None) -> Iterator[TextIO]:
    """A stream that becomes the file `out` whole or not at all. None is standard output."""
    if out is None or out in (Path("-"), Path("/dev/stdout")):
        yield sys.stdout
    elif out.exists() and not out.is_file():  # a device or a pipe must not be replaced
        with out.open("w", encoding="utf-8", newline="") as file:
            yield file
    else:
        with (
            whole_file(out.resolve()) as draft,
            draft.open("w", encoding="utf-8", newline="") as file,
        ):
            yield file


def write_csv(frame: pd.DataFrame, out: Path | None) -> None:
    with output(out) as file:
        file.write(csv_text(frame))
