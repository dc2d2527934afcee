"""What a user can say about a file where the file itself leaves a doubt."""

import argparse
import codecs
from dataclasses import dataclass, fields
from typing import Self

from bench.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    smiles: str | None = None  # the column of structures
    id: str | None = None  # the column of ids
    sheet: str | None = None
    decimal: str | None = None  # "." or ","
    encoding: str | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        try:
            codecs.lookup(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no encoding named {self.encoding!r}.") from None

    @classmethod
    def from_arguments(cls, args: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(args, field.name) for field in fields(cls)})


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading the file")
    group.add_argument("--smiles", metavar="COLUMN", help="the column of structures")
    group.add_argument("--id", metavar="COLUMN", help="the column of ids")
    group.add_argument("--sheet", metavar="NAME", help="the sheet, where several hold data")
    group.add_argument(
        "--decimal", metavar="MARK", help="'.' or ',', for numbers such as 1,234 and 1.234"
    )
    group.add_argument(
        "--encoding", metavar="NAME", help="for text that is not Unicode or Windows-1252"
    )
