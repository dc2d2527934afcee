"""`bench score`."""

import argparse
import logging
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments
from bench.errors import InputError

from ..entries import DEFAULT_RESULTS
from ..submission import score_file, submit
from ..tables import FORMATS, format_record
from . import add_results

log = logging.getLogger(__name__)
_DECLARED = {
    "method": "how the predictions were made (required)",
    "training_data": "what the method was trained on (required)",
    "notes": "anything else that a reader should know",
    "source": "a paper or repository",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, help="a `prediction` column (and perhaps `std`), by id, smiles or name"
    )
    parser.add_argument("--task", required=True)
    parser.add_argument("--train", help="says which test set, where the task has several")
    parser.add_argument(
        "--training-file",
        type=Path,
        metavar="FILE",
        help="your training structures: count the overlap, and score the unseen molecules too",
    )
    parser.add_argument("--format", choices=FORMATS, default="github")
    entering = parser.add_argument_group("entering the board")
    entering.add_argument("--submit", metavar="NAME", help="store the file as an entry")
    for field, meaning in _DECLARED.items():
        entering.add_argument(
            f"--{field.replace('_', '-')}", default="", metavar="TEXT", help=meaning
        )
    add_results(parser)
    add_read_arguments(parser)


def main(args: argparse.Namespace) -> int:
    declared = {field: getattr(args, field) for field in _DECLARED}
    if args.submit is None and any(declared.values()):
        raise InputError("A declaration is stored only with --submit NAME.")
    options = ReadOptions.from_arguments(args)
    scored = score_file(
        args.file, args.task, args.train, training_file=args.training_file, options=options
    )
    record = scored.record
    for caveat in record.caveats:
        log.warning("warning: %s", caveat)
    if args.submit is not None:
        results = args.results or DEFAULT_RESULTS
        record = submit(scored, results, args.submit, train=args.train, **declared)
        log.info("Stored in %s", results / record.run_id)
    print(format_record(record, args.format), end="")
    return 0
