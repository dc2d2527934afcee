"""`bench board`."""

import argparse
from pathlib import Path

from bench.api.site import build_site

from . import add_results


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results(parser)
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("site"),
        metavar="DIR",
        help="where to build (default: ./site)",
    )
    parser.add_argument("--no-reference", action="store_true", help="your own records alone")
    parser.add_argument(
        "--publish",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="show the molecules, values and reports of these sets of yours (default: scores only)",
    )
    parser.add_argument(
        "--scores-only",
        action="store_true",
        help="load no data, and publish no structure, measurement, prediction or report",
    )


def main(args: argparse.Namespace) -> int:
    site = build_site(
        args.results,
        args.out,
        reference=not args.no_reference,
        publish=args.publish,
        scores_only=args.scores_only,
    )
    print(f"The leaderboard is at {site.absolute() / 'index.html'}")
    return 0
