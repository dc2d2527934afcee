"""`bench predict`."""

import argparse
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_id", metavar="RUN_ID", help="a run's id, or the start of one")
    add("file", type=Path, metavar="FILE", help="CSV, TSV, XLSX, SDF or Parquet")
    add("--out", type=Path, metavar="FILE", help="the CSV file to write (default: print it)")
    add("--results", type=Path, default=Path("results"), metavar="DIR")
    add("--config-dir", type=Path, metavar="DIR", help="for a model or featurizer of your own")
    add_read_arguments(parser)


def main(args: argparse.Namespace) -> int:
    from bench.prediction.predictor import predict_file

    options = ReadOptions.from_arguments(args)
    predict_file(args.run_id, args.file, args.out, args.results, options, args.config_dir)
    return 0
