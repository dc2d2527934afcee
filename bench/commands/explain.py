"""`bench explain`."""

import argparse
from pathlib import Path

from bench.reports.arguments import add_report_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_id", metavar="RUN_ID", help="a finished run's id, or the start of it")
    add(
        "--smiles",
        nargs="+",
        action="extend",
        default=[],
        help="molecules to explain (default: similar training molecules whose values differ)",
    )
    add(
        "--shift",
        type=float,
        help="how far a counterfactual must move the prediction, in the task's unit "
        "(default: twice the task's tolerance)",
    )
    add(
        "--molecules",
        type=int,
        default=150,
        metavar="N",
        help="training molecules to mutate for the summary of fragments (default: %(default)s)",
    )
    add("--config-dir", type=Path, metavar="DIR", help="where your own model's YAML is")
    add_report_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.explain.explain import explain  # --help need not wait for its libraries

    page = explain(
        args.run_id,
        args.smiles,
        shift=args.shift,
        molecules=args.molecules,
        seed=args.seed,
        results=args.results,
        out=args.out,
        config_dir=args.config_dir,
    )
    print(page)
    return 0
