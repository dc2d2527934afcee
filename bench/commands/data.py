"""`bench data fetch | audit | export | add`."""

import argparse
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bench import catalog
from bench.api.data import add_data, load_data
from bench.data.reading import add_read_arguments
from bench.data.reading.dates import ORDERS
from bench.data.writing import check_output, write_csv
from bench.errors import BenchError, DataUnavailable, InputError
from bench.userdata import auditing, sets
from bench.userdata.settings import SPLITS, TEST_FRACTION

log = logging.getLogger(__name__)
_CHANGES_SHOWN = 10


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "source", type=Path, metavar="FILE", help="CSV, XLSX, SDF, SMILES or Parquet; may be zipped"
    )
    add("--name", required=True, help="of the new task, and of its training set")
    add("--append", action="store_true", help="add the rows to this set, as a new version")
    add("--replace", action="store_true", help="make a corrected file this set's new version")
    add = parser.add_argument_group("values").add_argument
    add("--target", metavar="COLUMN", help="the column of measured values")
    add("--unit", help="°C, K, mol/L, µM, mg/mL, log10 and so on, or a column of units")
    add("--property", metavar="NAME", help="what was measured (default: by the unit)")
    add("--relation", metavar="COLUMN", help="the column of < and >, or none (default: by content)")
    columns: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    add(
        "--also",
        metavar="COLUMN",
        **columns,
        help="other measured columns, for models that learn several",
    )
    add("--where", metavar="COLUMN=VALUE", **columns, help="use only these rows")
    add(
        "--pool",
        metavar="COLUMN",
        **columns,
        help="take rows that differ in these columns as replicates",
    )
    add("--keep-unit", action="store_true", help="do not convert to K or log mol/L")
    add("--keep-qualified", action="store_true", help="take >300 as 300, and 210 (dec) as 210")
    add("--keep-implausible", action="store_true", help="keep 9999, and trust the unit")
    add("--tolerance", type=float, help="the error that counts as within, in the stored unit")
    add = parser.add_argument_group("split").add_argument
    add("--split", choices=SPLITS, help="default: the file's own if it has one, else random")
    add("--split-column", metavar="COLUMN", help="the column that says train or test")
    add("--date-column", metavar="COLUMN", help="the column of dates")
    add("--date-order", choices=ORDERS, help="for dates such as 01/02/2024")
    add("--test-fraction", type=float, help=f"default: {TEST_FRACTION}")
    add("--seed", type=int, help="default: 0")
    add_read_arguments(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(run: Callable[..., int], name: str, summary: str) -> argparse.ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=run)
        return command

    fetch = action(_fetch, "fetch", "download a set's files into the cache")
    audit = action(_audit, "audit", "explain each rejected, merged or changed row, and find leaks")
    export = action(_export, "export", "write a task's test set, or a training set, as CSV")
    for command in (fetch, audit):
        command.add_argument("name", nargs="?", help="a task or training set (default: each task)")
    export.add_argument("name", help="a task or training set")
    export.add_argument("--part", choices=("train", "test"), help="the other side of the split")
    for command in (fetch, audit, export):
        command.add_argument("--train", metavar="S", help="the task's training set")
    for command in (audit, export):
        command.add_argument("--out", type=Path, metavar="FILE", help="a CSV file to write")
        command.add_argument("--version", type=int, metavar="N", help="of a set of your own")
    export.add_argument("--unit", help="as for add, or 'given' for the one that the file had")
    _add_arguments(action(_add, "add", "register a file of your own as a task"))


def _for_each(args: argparse.Namespace, work: Callable[[str, str | None], bool]) -> int:
    """Data that cannot be had stops no other set."""
    named = args.name or args.train
    passed = True
    for name in [named] if named else catalog.names("task"):
        try:
            passed &= work(name, args.train)
        except DataUnavailable as error:
            log.error("error: %s", error)
            passed = False
    return 0 if passed else BenchError.exit_status


def _fetch(args: argparse.Namespace) -> int:
    def work(name: str, train: str | None) -> bool:
        sets.fetch(name, train)
        print(f"{name}: ready")
        return True

    return _for_each(args, work)


def _audit(args: argparse.Namespace) -> int:
    check_output(args.out)
    if (args.out or args.version) and not (args.name or args.train):
        raise InputError("With --out or --version, name the set to audit.")

    def work(name: str, train: str | None) -> bool:
        report = auditing.audit_data(name, train, args.version)
        if args.out:
            write_csv(report.findings, args.out)
        elif args.name or args.train:
            lines = auditing.explain(report.findings) + auditing.explain_changes(report.changes)
            print(*lines, sep="\n")
        print(report.summary)
        return report.passed

    return _for_each(args, work)


def _export(args: argparse.Namespace) -> int:
    check_output(args.out)
    rows = load_data(args.name, args.part, train=args.train, version=args.version, unit=args.unit)
    write_csv(rows, args.out)
    return 0


def _add(args: argparse.Namespace) -> int:
    report = add_data(**{name: value for name, value in vars(args).items() if name != "action"})
    print(*auditing.explain_changes(report.changes[:_CHANGES_SHOWN]), report.account, sep="\n")
    if len(report.log) or len(report.changes):
        log.info("Each row is explained by: bench data audit %s", args.name)
    return 0


def main(args: argparse.Namespace) -> int:
    return int(args.action(args))
