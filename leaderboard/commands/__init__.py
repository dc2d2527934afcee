"""The commands that read records: `table`, `rank`, `compare`, `score`, `board` and others."""

import argparse
from pathlib import Path


def add_results(parser: argparse.ArgumentParser, default: str = "./results") -> None:
    parser.add_argument(
        "--results", type=Path, metavar="DIR", help=f"the folder of records (default: {default})"
    )


def add_reference(parser: argparse.ArgumentParser, what: str = "the reference records") -> None:
    parser.add_argument("--reference", action="store_true", help=f"add {what}")


def add_config_dir(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config-dir", type=Path, metavar="DIR", help="where your own tasks' YAML files are"
    )
