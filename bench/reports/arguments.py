"""The command-line flags that report commands share."""

import argparse
from pathlib import Path


def _seed(text: str) -> int:
    if not (text.isdecimal() and int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"a seed is a whole number from 0 to {2**31 - 1}")
    return int(text)


def add_report_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--seed", type=_seed, default=0, help="for samples and splits (default: %(default)s)")
    add("--results", type=Path, default=Path("results"), metavar="DIR")
    add("--out", type=Path, metavar="DIR", help="default: a folder in RESULTS/reports")
