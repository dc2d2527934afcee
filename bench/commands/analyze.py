"""`bench analyze`."""

import argparse

from bench.reports.arguments import add_report_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--task", required=True)
    parser.add_argument(
        "--train",
        nargs="+",
        action="extend",
        default=[],
        help="training sets to compare; the first is clustered (default: the task's own)",
    )
    add_report_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.analysis.analyze import analyze  # --help need not wait for its libraries

    print(analyze(args.task, *args.train, results=args.results, out=args.out, seed=args.seed))
    return 0
