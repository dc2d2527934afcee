"""`bench compare`."""

import argparse

from ..queries import verdict_on
from ..ranking.reports import format_verdict
from . import add_config_dir, add_reference, add_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="a run's id, or a method: rf, or rf/mordred")
    parser.add_argument("second", metavar="B", help="another")
    add_results(parser)
    add_reference(parser)
    parser.add_argument(
        "--task",
        action="append",
        default=[],
        help="compare methods on this task or property; may be repeated",
    )
    parser.add_argument("--format", choices=("github", "json"), default="github")
    add_config_dir(parser)


def main(args: argparse.Namespace) -> int:
    verdict = verdict_on(
        args.first, args.second, args.results, args.reference, args.task, args.config_dir
    )
    print(format_verdict(verdict, args.format), end="")
    return 0
