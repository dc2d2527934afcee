"""`bench score`."""

import argparse
import logging
from pathlib import Path

from bench.data.reading import ReadOptions, add_read_arguments
from bench.errors import InputError

from ..entries import DEFAULT_RESULTS
from ..submission import score_file, submit
from ..tables import FORMATS, format_record, format_scores
from . import add_config_dir, add_results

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
    parser.add_argument("--task", help="the task that the predictions are for")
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
    later = parser.add_argument_group("scoring a model in use")
    later.add_argument(
        "--later",
        action="store_true",
        help="FILE is a saved model or a run's id: score it on the rows that its set gained since",
    )
    later.add_argument("--trust", action="store_true", help="let the model run your own code")
    add_results(parser)
    add_config_dir(parser)
    add_read_arguments(parser)


def _score_later(args: argparse.Namespace) -> int:
    from bench.api.models import score_later

    if args.submit is not None or args.training_file:
        raise InputError("--later scores a model, and takes no --submit or --training-file.")
    model = str(args.file)  # as a Path, a run's id would be taken for a file
    scores = score_later(model, results=args.results or DEFAULT_RESULTS, trust=args.trust)
    print(format_scores(scores, args.format), end="")
    return 0


def main(args: argparse.Namespace) -> int:
    if args.later:
        return _score_later(args)
    if not args.task:
        raise InputError("Say which --task the predictions are for.")
    declared = {field: getattr(args, field) for field in _DECLARED}
    if args.submit is None and any(declared.values()):
        raise InputError("A declaration is stored only with --submit NAME.")
    options = ReadOptions.from_arguments(args)
    scored = score_file(
        args.file,
        args.task,
        args.train,
        training_file=args.training_file,
        options=options,
        config_dir=args.config_dir,
    )
    record = scored.record
    for caveat in record.caveats:
        log.warning("warning: %s", caveat)
    if args.submit is not None:
        results = args.results or DEFAULT_RESULTS
        record = submit(
            scored, results, args.submit, train=args.train, config_dir=args.config_dir, **declared
        )
        log.info("Stored in %s", results / record.run_id)
    print(format_record(record, args.format), end="")
    return 0
