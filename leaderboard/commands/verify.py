"""`bench verify`."""

import argparse
from collections import Counter

from bench.errors import BenchError
from bench.records import record_folders

from ..entries import REFERENCE, folders_in
from ..evidence import NoEvidence
from ..formats import one_line
from ..submission.verification import verify
from . import add_config_dir, add_results

_SHOWN = 5  # one wrong prediction moves some forty numbers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results(parser, "./results and the reference records")
    add_config_dir(parser)


def main(args: argparse.Namespace) -> int:
    folders = folders_in(args.results) + ([] if args.results else record_folders(REFERENCE))
    if not folders:
        raise BenchError("There are no records to verify.")
    counts: Counter[str] = Counter()
    for verdict in verify(folders, args.config_dir):
        counts[verdict.status] += 1
        if verdict.status != "verified":
            print(f"{verdict.status}: {one_line(verdict.subject)}", flush=True)
            for detail in verdict.details[:_SHOWN]:
                print(f"  {one_line(detail)}")
            if len(verdict.details) > _SHOWN:
                print(f"  and {len(verdict.details) - _SHOWN} more")
    print(", ".join(f"{count} {status}" for status, count in counts.items()))
    if counts["differs"]:
        return BenchError.exit_status
    return NoEvidence.exit_status if counts["not comparable"] else 0
