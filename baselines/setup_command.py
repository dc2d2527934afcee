"""`bench setup`."""

import argparse
from pathlib import Path

from bench import catalog
from bench.errors import InputError

from .programs import make_environment


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model that runs an outside program, such as chemprop")
    add("--config-dir", type=Path, metavar="DIR", help="a folder with your own model/MODEL.yaml")


def main(args: argparse.Namespace) -> int:
    model = catalog.compose([f"model='{args.model}'"], args.config_dir).model
    if not (model.get("environment") and model.get("packages")):
        raise InputError(f"{args.model} has no `environment` with `packages` to set up.")
    print(make_environment(model.environment, list(model.packages)))
    return 0
