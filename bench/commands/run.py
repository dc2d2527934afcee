"""`bench run`: Hydra's overrides, with suites, a table and a summary."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from pathlib import Path

from bench.errors import InputError
from bench.runs import jobs, suites
from bench.runs.overrides import expand, key_of

_EXAMPLES = """examples:
  bench run task=solubility_tight train=d2999 featurizer=rdkit model=rf
  bench run -m task=solubility_az model=rf,lightgbm seed=0,1
  bench run -m suite=quick

keys: task, train, featurizer, model, search, protocol, suite (see `bench list`); seed, results,
force, train_range, resample; and any setting, as in model.n_estimators=500.

Hydra's other flags work too, such as --cfg job, --info and --hydra-help."""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "bench run",
        description="Run a benchmark, or with -m a sweep.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over A,B,C values")
    parser.add_argument("-r", "--run", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("-cd", "--config-dir", type=Path, metavar="DIR", help="your own YAML files")
    for flags in (("-c", "--cfg"), ("-p", "--package"), ("-i", "--info"), ("--hydra-help",)):
        parser.add_argument(*flags, dest="show", nargs="?", const=True, help=argparse.SUPPRESS)
    parser.add_argument("--resolve", action="store_true", help=argparse.SUPPRESS)
    return parser


def _show(arguments: Sequence[str]) -> int:
    from bench.runs.launcher import application

    shown = application(arguments, capture_output=True)
    if shown.returncode:
        raise InputError(shown.stderr.strip())
    print(shown.stdout, end="")
    return 0


def main(arguments: Sequence[str]) -> int:
    args = _parser().parse_intermixed_args(arguments)
    if args.show:
        return _show(arguments)
    if any(key_of(word) in ("hydra/sweeper", "hydra.sweeper.params") for word in args.overrides):
        raise InputError("Hydra's sweepers are not used. To tune a model, add search=tpe.")
    words = [word for word in args.overrides if key_of(word) not in ("suite", "hydra.mode")]
    chosen = [word.partition("=")[2] for word in args.overrides if key_of(word) == "suite"]
    names = chosen[-1].split(",") if chosen else []
    sweeps = [each for name in names for each in suites.sweeps(name, words, args.config_dir)]
    multirun = args.multirun or bool(names) or "hydra.mode=MULTIRUN" in args.overrides
    # All are composed first, so that a typing error does not wait behind hours of work.
    recipes = [
        jobs.recipe_of(overrides, args.config_dir)
        for sweep in sweeps or [words]
        for overrides in expand(sweep, multirun=multirun)
    ]
    if not recipes:
        raise InputError("The sweep holds no run")
    if multirun and recipes[0].job["launcher"] != "basic":
        from bench.runs.launcher import launch

        outcomes = launch(recipes, args.config_dir)
    else:
        outcomes = jobs.run_in_turn(recipes)

    if folders := list(dict.fromkeys(outcome.folder for outcome in outcomes if outcome.folder)):
        importlib.import_module("bench.leaderboard.tables").print_runs(folders)
        sys.stdout.flush()
    alone = not multirun and outcomes[0].reason
    print(f"error: {alone}" if alone else jobs.summary(outcomes), file=sys.stderr)
    return jobs.exit_status(outcomes)
