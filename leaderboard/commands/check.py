"""`bench check`."""

import argparse
from pathlib import Path

from bench.data.writing import output

from ..gate import DEFAULT_SUITE, check
from ..gate.reports import junit, markdown
from . import add_config_dir, add_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results(parser)
    parser.add_argument(
        "--against",
        type=Path,
        metavar="DIR",
        help="reference records (default: the committed ones)",
    )
    parser.add_argument(
        "--suite",
        help=f"the runs that must be there (default: all of --against, or else {DEFAULT_SUITE})",
    )
    add_config_dir(parser)
    parser.add_argument("--markdown", type=Path, metavar="FILE", help="also write the report here")
    parser.add_argument("--junit", type=Path, metavar="FILE", help="write JUnit XML here")


def main(args: argparse.Namespace) -> int:
    outcome = check(args.results, args.against, args.suite, args.config_dir)
    print(markdown(outcome), end="")
    for path, report in ((args.markdown, markdown), (args.junit, junit)):
        if path:
            with output(path) as file:
                file.write(report(outcome))
    return outcome.exit_status
