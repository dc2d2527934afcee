"""`bench generate`."""

import argparse
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, as in epochs=30, not {text!r}")
    return name, value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--task", required=True)
    add("--train", help="the training set (default: the task's own)")
    add(
        "--range",
        dest="ranges",
        required=True,
        nargs=2,
        type=float,
        action="append",
        metavar=("LOW", "HIGH"),
        help="the values to aim at, in the task's unit; repeat it to compare ranges",
    )
    add("--count", type=int, default=1000, help="samples for each range (default: %(default)s)")
    add("--preset", default="small", help="small (the default) or paper")
    add(
        "--set",
        dest="settings",
        type=_assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting of the preset",
    )
    add("--search", type=int, default=0, metavar="TRIALS", help="search the sizes with Optuna")
    add("--temperature", type=float, default=1.0, help="below 1: plainer, less varied samples")
    add("--seed", type=int, default=0)
    add("--results", type=Path, default=Path("results"), metavar="DIR")
    add("--out", type=Path, metavar="DIR", help="default: a folder in RESULTS/reports")
    add("--unlabelled", type=Path, metavar="FILE", help="default: the structures in `chemicals`")
    add_read_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.generation.generate import generate  # --help need not wait for its libraries

    findings = generate(
        args.task,
        args.ranges,
        train=args.train,
        preset=args.preset,
        settings=dict(args.settings),
        count=args.count,
        temperature=args.temperature,
        search=args.search,
        seed=args.seed,
        unlabelled=args.unlabelled,
        read_options=ReadOptions.from_arguments(args),
        results=args.results,
        out=args.out,
    )
    print(*findings.headlines(), sep="\n")
    print(f"The page and samples.csv are in {findings.folder}")
    return 0
