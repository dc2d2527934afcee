"""`bench run`: Hydra's command line, with suites, a table and a summary."""

import importlib
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from hydra._internal.utils import get_args_parser

from bench.runs import suites
from bench.runs.jobs import Outcome
from bench.runs.sweep import launch

_WORDS = {
    "done": "done",
    "stored": "done before",
    "partial": "resamples stored",
    "skipped": "skipped",
    "unavailable": "without data",
    "failed": "failed",
}


def summary(outcomes: Sequence[Outcome]) -> str:
    names = defaultdict(list)
    for outcome in outcomes:
        if outcome.reason:
            names[_WORDS[outcome.status], outcome.reason].append(outcome.name)
    lines = []
    for (word, reason), runs in names.items():
        lines += [f"{word.capitalize()}: {reason}", *(f"  - {run}" for run in dict.fromkeys(runs))]
    counts = Counter[str](outcome.status for outcome in outcomes)
    totals = ", ".join(
        f"{counts[status]} {word}" for status, word in _WORDS.items() if counts[status]
    )
    return "\n".join([*lines, f"Summary: {totals}."])


def exit_status(outcomes: Sequence[Outcome], *, is_suite: bool) -> int:
    """A suite is whatever of it this machine has the data for; the gate notices what is missing."""
    statuses = {outcome.status for outcome in outcomes}
    if not statuses & {"done", "stored", "partial"}:
        return min((outcome.exit_status for outcome in outcomes), default=0)
    return int("failed" in statuses or ("unavailable" in statuses and not is_suite))


def main(arguments: Sequence[str]) -> int:
    parser = get_args_parser()
    parser.prog = "bench run"
    args = parser.parse_intermixed_args(arguments)
    flags = [word for word in arguments if word not in args.overrides]
    overrides = [word for word in args.overrides if not word.startswith("suite=")]
    chosen = [word.removeprefix("suite=") for word in args.overrides if word not in overrides]
    is_suite = bool(chosen) and not (args.cfg or args.info or args.help or args.hydra_help)
    if is_suite:
        config_dir = Path(args.config_dir) if args.config_dir else None
        calls = [
            [*sweep, *flags, "-m"]
            for suite in chosen[-1].split(",")
            for sweep in suites.sweeps(suite, overrides, config_dir)
        ]
    else:
        calls = [[*args.overrides, *flags]]
    outcomes = [outcome for call in calls for outcome in launch(call)]

    if folders := list(dict.fromkeys(outcome.folder for outcome in outcomes if outcome.folder)):
        importlib.import_module("bench.leaderboard.tables").print_runs(folders)
        sys.stdout.flush()
    if len(outcomes) == 1 and outcomes[0].reason and not args.multirun:
        print(f"error: {outcomes[0].reason}", file=sys.stderr)
    elif outcomes:
        print(summary(outcomes), file=sys.stderr)
    return exit_status(outcomes, is_suite=is_suite)
