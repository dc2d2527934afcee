"""The commands that read records: `table`, `score`, `board`, `check` and `verify`."""

import argparse
from pathlib import Path


def add_results(parser: argparse.ArgumentParser, default: str = "./results") -> None:
    parser.add_argument(
        "--results", type=Path, metavar="DIR", help=f"the folder of records (default: {default})"
    )
