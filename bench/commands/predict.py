"""`bench predict`."""

import argparse
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments, read_table
from bench.data.writing import check_output
from bench.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="solubility, melting_point, a .qspr file, or a run's id")
    # With nargs="?", a FILE that follows an option would be refused.
    add("file", type=Path, metavar="[FILE]", help="as `bench data add` reads it").required = False
    add("--molecule", nargs="+", action="extend", metavar="SMILES", help="in place of a file")
    add("--unit", help="such as mg/mL or C, or `given` for that of your own data set's file")
    add("--out", type=Path, metavar="FILE", help="the CSV file to write (default: print it)")
    add("--trust", action="store_true", help="let a .qspr file run code that is not built in")
    add("--results", type=Path, default=Path("results"), metavar="DIR")
    add("--config-dir", type=Path, metavar="DIR", help="for a model or featurizer of your own")
    add_read_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.api.models import load_model
    from bench.prediction.inputs import table_of
    from bench.prediction.output import write_predictions

    if (args.file is None) == (args.molecule is None):
        raise InputError("Give either a FILE of molecules, or --molecule SMILES.")
    check_output(args.out, Path(args.model), *filter(None, [args.file]))
    options = ReadOptions.from_arguments(args)
    table = read_table(args.file, options) if args.file else table_of(args.molecule)[0]
    table.molecules()  # a missing column is told before any fit
    model = load_model(
        args.model, results=args.results, trust=args.trust, config_dir=args.config_dir
    )
    write_predictions(model, table, args.out, args.unit)
    return 0
