"""`bench export`."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("run_id", metavar="RUN_ID", help="a run's id, or the start of one")
    add("--out", type=Path, required=True, metavar="FILE", help="the .qspr file to write")
    add(
        "--all-data",
        action="store_true",
        help="fit again on the training and test rows; the model then has no test score",
    )
    add(
        "--no-fingerprints",
        action="store_true",
        help="leave out the training molecules' ids and fingerprints, and so the domain check",
    )
    add("--results", type=Path, default=Path("results"), metavar="DIR")
    add("--config-dir", type=Path, metavar="DIR", help="for a model or featurizer of your own")


def main(args: argparse.Namespace) -> int:
    from bench.api.models import load_model
    from bench.prediction.archive import check_destination

    check_destination(args.out)  # before a fit that may take long
    model = load_model(
        args.run_id, results=args.results, all_data=args.all_data, config_dir=args.config_dir
    )
    print(model.save(args.out, fingerprints=not args.no_fingerprints))
    return 0
