"""`bench rank`."""

import argparse

from ..queries import ranking_of
from ..ranking.reports import format_ranking
from ..tables import FORMATS
from . import add_config_dir, add_reference, add_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("property", help="such as solubility or melting_point")
    add_results(parser)
    add_reference(parser)
    parser.add_argument(
        "--task", action="append", default=[], help="rank on this task; may be repeated"
    )
    parser.add_argument("--format", choices=FORMATS, default="github")
    add_config_dir(parser)


def main(args: argparse.Namespace) -> int:
    ranking = ranking_of(args.property, args.results, args.reference, args.task, args.config_dir)
    print(format_ranking(ranking, args.format), end="")
    return 0
