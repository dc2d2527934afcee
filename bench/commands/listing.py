"""`bench list`."""

import argparse
from importlib import resources

from tabulate import tabulate

from bench import catalog

_GROUPS = {
    "tasks": "task",
    "train": "train",
    "featurizers": "featurizer",
    "models": "model",
    "searches": "search",
    "protocols": "protocol",
    "suites": "suite",
}


def descriptions(group: str) -> dict[str, str]:
    """Each option of a config group, with the first comment line of its YAML."""
    files = {
        name: resources.files(catalog.CONFIG_MODULE) / group / f"{name}.yaml"
        for name in catalog.names(group)
    }
    return {
        name: file.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        if file.is_file()
        else "Added with `bench data add`."
        for name, file in files.items()
    }


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=_GROUPS, help="default: all of them")


def main(args: argparse.Namespace) -> int:
    tables = (
        tabulate(descriptions(group).items(), (group, "description"), disable_numparse=True)
        for word, group in _GROUPS.items()
        if args.what in (None, word)
    )
    print("\n\n".join(tables))
    return 0
