"""`bench table`."""

import argparse

from ..queries import table_contents
from ..rescoring import GIVEN
from ..tables import FORMATS, format_entries
from . import add_config_dir, add_reference, add_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results(parser)
    add_reference(parser, "the reference records, the challenge's entries and the papers' figures")
    parser.add_argument("--task", help="this task alone")
    parser.add_argument("--unit", help=f"score in this unit; `{GIVEN}` is that of each set's file")
    parser.add_argument("--format", choices=FORMATS, default="github")
    add_config_dir(parser)


def main(args: argparse.Namespace) -> int:
    entries, printed = table_contents(
        args.results, args.task, args.reference, args.unit, args.config_dir
    )
    print(format_entries(entries, args.format, printed, args.config_dir), end="")
    return 0
