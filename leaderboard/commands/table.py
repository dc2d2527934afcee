"""`bench table`."""

import argparse
import logging

from bench.errors import unknown_name

from ..entries import load_entries
from ..papers.published import figures
from ..tables import FORMATS, format_entries
from . import add_results

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results(parser)
    parser.add_argument(
        "--reference",
        action="store_true",
        help="add the reference records, the challenge's entries and the papers' figures",
    )
    parser.add_argument("--task", help="this task alone")
    parser.add_argument("--format", choices=FORMATS, default="github")


def main(args: argparse.Namespace) -> int:
    entries = load_entries(args.results, reference=args.reference)
    printed = [figure for figure in figures() if args.reference and figure.part == "test"]
    if args.task:
        entries = [entry for entry in entries if entry.record.task.name == args.task]
        printed = [figure for figure in printed if figure.task == args.task]
    if not entries and not printed:
        if args.task:
            from bench.catalog import names  # Hydra is slow to import

            if args.task not in (known := names("task")):
                raise unknown_name("task", args.task, known)
        log.info("No results yet. Make one with `bench run`, or add --reference.")
    print(format_entries(entries, args.format, printed), end="")
    return 0
