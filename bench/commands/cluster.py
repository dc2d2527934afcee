"""`bench cluster`."""

import argparse
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments, read_table
from bench.data.writing import check_output, write_csv
from bench.errors import InputError

# Each option, with the flag that must be in force for it to mean anything.
_NEEDS = {
    "cutoff": "--method butina",
    "low_bias": "--method butina",
    "clusters": "--method ward",
    "min_size": "--low-bias",
    "test_fraction": "--low-bias",
    "seed": "--low-bias",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX, SDF or Parquet")
    add("--method", choices=["butina", "ward"], default="butina", help="default: butina")
    add("--out", type=Path, metavar="FILE", help="the CSV file to write (default: print it)")
    add("--cutoff", type=float, help="Butina's largest Tanimoto distance (default: 0.6)")
    add("--clusters", type=int, help="the number of Ward clusters (default: 7)")
    add = parser.add_argument_group("low-bias set").add_argument
    add("--low-bias", action="store_true", default=None, help="also split each Butina cluster")
    add("--min-size", type=int, help="smaller clusters are dropped (default: 10)")
    add("--test-fraction", type=float, help="default: 0.3")
    add("--seed", type=int, help="default: 0")
    add_read_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.clustering.table import Method, cluster_table

    given = {name: value for name in _NEEDS if (value := getattr(args, name)) is not None}
    in_force = {f"--method {args.method}", "--low-bias" if args.low_bias else ""}
    for name in given:
        if _NEEDS[name] not in in_force:
            raise InputError(f"--{name.replace('_', '-')} needs {_NEEDS[name]}.")
    method: Method = "low_bias" if given.pop("low_bias", False) else args.method
    check_output(args.out, args.file)
    table = read_table(args.file, ReadOptions.from_arguments(args))
    write_csv(cluster_table(table.molecules(), method, **given), args.out)
    return 0
