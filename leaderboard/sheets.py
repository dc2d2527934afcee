"""A table's text in pieces, so that a page can save just the rows that its filter leaves."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from .formats import markdown_text

_CSV_LINE = re.compile(r'(?:[^"\n]++|"[^"]*+")*+\n')  # a quoted cell may hold line ends


@dataclass(frozen=True)
class Sheet:
    head: str
    rows: list[str]
    foot: str = ""
    separator: str = ""
    page_rows: int = 10**9
    page_break: str = ""

    def text(self) -> str:
        pages = (
            self.separator.join(self.rows[at : at + self.page_rows])
            for at in range(0, len(self.rows), self.page_rows)
        )
        return self.head + self.page_break.join(pages) + self.foot


def csv_sheet(csv: str) -> Sheet:
    head, *rows = _CSV_LINE.findall(csv)
    return Sheet(head, rows)


def json_sheet(rows: Iterable[dict[str, Any]]) -> Sheet:
    return Sheet("[\n", list(map(json.dumps, rows)), "\n]\n", separator=",\n")


def markdown_sheet(caption: str, headers: Sequence[str], rows: Iterable[Sequence[str]]) -> Sheet:
    head, *lines = (f"| {' | '.join(map(markdown_text, row))} |\n" for row in [headers, *rows])
    return Sheet(f"{markdown_text(caption)}\n\n{head}{'|---' * len(headers)}|\n", lines)
