"""Rows of text as Markdown, in which a user's text stays text."""

import re
from collections.abc import Iterable, Sequence
from textwrap import indent
from typing import Any

from tabulate import tabulate

# An underscore inside a word, as in `extra_trees`, starts no emphasis.
_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$@]|(?<![^\W_])_|_(?![^\W_])")


def one_line(text: Any) -> str:
    line = str(text)
    return line if line.isprintable() else "".join(c if c.isprintable() else " " for c in line)


def markdown_text(text: Any) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def markdown_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    cells = [[markdown_text(cell) for cell in row] for row in [headers, *rows]]
    return tabulate(cells[1:], cells[0], "github", disable_numparse=True)


def verbatim_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """As a block of code, which needs no escapes, so that a SMILES can be copied from it."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    return indent(tabulate(cells, headers, "plain", disable_numparse=True), "    ")
