"""`bench data fetch | audit | export | add`."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path

import pandas as pd

from bench import catalog
from bench.data.reading import ReadOptions, add_read_arguments
from bench.data.reading.dates import ORDERS
from bench.data.writing import check_output, write_csv
from bench.errors import BenchError, DataUnavailable, InputError
from bench.userdata import auditing, sets, store
from bench.userdata.ledger import REJECTED
from bench.userdata.settings import SPLITS, Settings

log = logging.getLogger(__name__)
_FAULTS_SHOWN = 10


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX, SDF or Parquet")
    add("--name", required=True, help="of the new task, and of its training set")
    add("--replace", action="store_true", help="replace other data under this name")
    add = parser.add_argument_group("values").add_argument
    add("--target", metavar="COLUMN", help="the column of measured values")
    add("--unit", help="°C, K, mol/L, µM, mg/mL, log10 and so on, or a column of units")
    add("--property", dest="property_name", help="what was measured (default: by the unit)")
    add("--keep-unit", action="store_true", help="do not convert to K or log mol/L")
    add("--keep-qualified", action="store_true", help="take >300 as 300, and 210 (dec) as 210")
    add("--tolerance", type=float, help="the error that counts as within, in the stored unit")
    add = parser.add_argument_group("split").add_argument
    add("--split", choices=SPLITS, help="default: the file's own if it has one, else random")
    add("--split-column", metavar="COLUMN", help="the column that says train or test")
    add("--date-column", metavar="COLUMN", help="the column of dates")
    add("--date-order", choices=ORDERS, help="for dates such as 01/02/2024")
    add("--test-fraction", type=float, default=Settings.test_fraction, help="default: %(default)s")
    add("--seed", type=int, default=Settings.seed)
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
    if args.out and not (args.name or args.train):
        raise InputError("With --out, name the set to audit.")

    def work(name: str, train: str | None) -> bool:
        report = auditing.audit_data(name, train)
        if args.out:
            write_csv(report.findings, args.out)
        elif args.name or args.train:
            print(*auditing.explain(report.findings), sep="\n")
        print(report.summary)
        return report.passed

    return _for_each(args, work)


def _export(args: argparse.Namespace) -> int:
    check_output(args.out)
    write_csv(sets.export(args.name, args.train, args.part), args.out)
    return 0


def _add(args: argparse.Namespace) -> int:
    from bench.userdata.adding import add_data

    settings = Settings(**{field.name: getattr(args, field.name) for field in fields(Settings)})
    add_data(args.file, args.name, settings, ReadOptions.from_arguments(args), replace=args.replace)
    findings: pd.DataFrame = store.load_log(args.name)
    for line in auditing.explain(findings[findings["action"] == REJECTED][:_FAULTS_SHOWN]):
        log.warning("%s", line)
    print(auditing.account(args.name))
    if len(findings):
        log.info("Each row is explained by: bench data audit %s", args.name)
    return 0


def main(args: argparse.Namespace) -> int:
    return int(args.action(args))
