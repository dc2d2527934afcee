"""The `bench` command. A command's module is imported only when it is called."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version

from bench.errors import BenchError, InputError
from bench.runtime.garbage import collect_garbage_seldom, import_for_good
from bench.runtime.logs import describe_os_error, log_to_stderr

COMMANDS = {
    "run": ("bench.commands.run", "run a benchmark, or with -m a sweep"),
    "list": ("bench.commands.listing", "list tasks, training sets, featurizers and models"),
    "table": ("bench.leaderboard.commands.table", "print the scores"),
    "rank": ("bench.leaderboard.commands.rank", "rank methods across the tasks of a property"),
    "compare": ("bench.leaderboard.commands.compare", "compare two runs or two methods in pairs"),
    "score": ("bench.leaderboard.commands.score", "score a file of predictions, or submit it"),
    "board": ("bench.leaderboard.commands.board", "build the static leaderboard"),
    "check": ("bench.leaderboard.commands.check", "compare results with reference records"),
    "verify": ("bench.leaderboard.commands.verify", "recompute stored scores from predictions"),
    "data": ("bench.commands.data", "fetch, audit, export or add a data set"),
    "predict": ("bench.commands.predict", "predict with a shipped or saved model, or a run"),
    "export": ("bench.commands.export", "save a run's model as one .qspr file"),
    "setup": ("bench.baselines.setup_command", "make the environment of an outside program"),
    "cluster": ("bench.commands.cluster", "cluster molecules by Butina's or Ward's method"),
    "analyze": ("bench.commands.analyze", "chart a task's data"),
    "explain": ("bench.commands.explain", "explain a finished run"),
    "generate": ("bench.commands.generate", "generate molecules for a target range"),
}
INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bench",
        description="Benchmarks for predicting solubility and melting point from structure.",
        epilog="Exit status: 0 done; 1 failed or regressed; 2 bad input; 3 not comparable.",
    )
    parser.add_argument("--version", action="version", version=version("qspr-bench"))
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    name = _parser().parse_args(argv[:1]).command
    module_name, summary = COMMANDS[name]
    module = importlib.import_module(module_name)
    if name == "run":  # Hydra parses its own arguments
        return int(module.main(argv[1:]))
    parser = argparse.ArgumentParser(prog=f"bench {name}", description=summary)
    module.add_arguments(parser)
    return int(module.main(parser.parse_args(argv[1:])))


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file or a pipe gets UTF-8, as `--out` does. A terminal gets what it can show.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    log_to_stderr()
    try:
        return _dispatch(sys.argv[1:] if argv is None else list(argv))
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:  # the reader, such as `head`, has what it wanted
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print(f"error: {describe_os_error(error)}", file=sys.stderr)
        wrong_path = FileNotFoundError | IsADirectoryError | NotADirectoryError | FileExistsError
        return (InputError if isinstance(error, wrong_path) else BenchError).exit_status
    except KeyboardInterrupt:
        print("Interrupted. Finished work is kept: repeat the command to go on.", file=sys.stderr)
        return INTERRUPTED


def program() -> int:
    """`main`, in a process of its own."""
    collect_garbage_seldom()
    with suppress(KeyboardInterrupt):
        import_for_good(COMMANDS[name][0] for name in sys.argv[1:2] if name in COMMANDS)
        return main()
    return INTERRUPTED
