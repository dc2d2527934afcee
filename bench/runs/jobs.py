"""Jobs. Whatever happens in one becomes an `Outcome` for the caller and an attempt for the gate."""

import logging
import traceback
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from bench import records
from bench.errors import BenchError, DataUnavailable, InputError, Unsuitable
from bench.records import attempts
from bench.records.schema import Attempt
from bench.runs.overrides import expand, values_of
from bench.runs.recipe import Recipe
from bench.runs.run import make_record
from bench.runtime.logs import describe_os_error

log = logging.getLogger(__name__)
_WORDS = {
    "done": "done",
    "stored": "done before",
    "partial": "resamples stored",
    "skipped": "skipped",
    "unavailable": "without data",
    "failed": "failed",
}
_STATUSES: dict[Any, Any] = {Unsuitable: "skipped", DataUnavailable: "unavailable"}


class Outcome(BaseModel):
    name: str
    status: Literal["done", "stored", "partial", "skipped", "unavailable", "failed"]
    run_id: str | None = None
    folder: Path | None = None  # of the record, once there is one
    reason: str = ""
    exit_status: int = 0

    @property
    def error(self) -> type[BenchError]:
        """What a caller in Python is told of a run without a record."""
        other = InputError if self.exit_status == InputError.exit_status else BenchError
        return next((kind for kind, status in _STATUSES.items() if status == self.status), other)


def _cause(error: Exception) -> str:
    if isinstance(error, BenchError):
        return str(error)
    if isinstance(error, OSError):
        return describe_os_error(error)
    if isinstance(error, MemoryError):
        return f"Out of memory. {error}".strip()
    # Nobody foresaw this one, so its author will want to know where it happened.
    log.error("%s", str(error.__cause__ or "".join(traceback.format_exception(error))).strip('"\n'))
    return f"{type(error).__name__}: {error}"


def name_of(recipe: Recipe) -> str:
    return f"{recipe.config['task']['name']}: {recipe.name}"


def attempt_at(recipe: Recipe) -> Attempt:
    return Attempt(
        pairing_key=recipe.pairing_key,
        seed=recipe.config["seed"],
        name=recipe.name,
        task=recipe.config["task"]["name"],
        created=records.now(),
        command=recipe.command,
    )


def run_job(recipe: Recipe) -> Outcome:
    name, attempt, resample = name_of(recipe), attempt_at(recipe), recipe.job["resample"]
    try:
        attempts.begin(recipe.results, attempt)
        recipe.check_scope()
        log.info("%s%s", name, "" if resample is None else f", resample {resample}")
        status, run_id = make_record(recipe)
        if status == "partial":
            return Outcome(name=name, status=status, run_id=run_id)
        attempts.finish(recipe.results, attempt, status="done", run_id=run_id)
        return Outcome(name=name, status=status, run_id=run_id, folder=recipe.results / run_id)
    except Exception as error:
        kind, cause = _STATUSES.get(type(error), "failed"), recipe.censored(_cause(error))
        with suppress(OSError):  # a full disk may be the very cause
            attempts.finish(recipe.results, attempt, status=kind, cause=cause)
        code = error.exit_status if isinstance(error, BenchError) else 1
        return Outcome(name=name, status=kind, reason=cause, exit_status=code)


def _withdraw_records(overrides: Sequence[str], cause: str) -> None:
    """A config that does not compose has no pairing key, so its runs are found by their names."""
    asked = {"seed": 0} | values_of(overrides)
    results = Path(str(asked.get("results", "results"))).expanduser()
    choices = {
        key: "+".join(map(str, value)) if isinstance(value, list) else value
        for key, value in asked.items()
        if key in ("task", "train", "featurizer", "model", "search", "protocol", "seed")
    }
    unsettled = ("results", "resample", "force", "hydra", *choices)
    settings = {key for key in asked if "." in key and key.split(".")[0] != "hydra"}
    settings |= {key for key in asked if "." not in key and key.split("/")[0] not in unsettled}
    for folder in records.record_folders(results):
        with suppress(InputError, OSError):
            record = records.read_record(folder)
            if not (run := record.run) or not record.train:
                continue
            had = {"task": record.task.name, "train": record.train.name, "model": record.model}
            had |= {"featurizer": record.featurizer, "search": run.search, "protocol": run.protocol}
            same_choices = choices.items() <= (had | {"seed": run.seed}).items()
            if same_choices and settings == run.settings.keys() - {"search", "protocol"}:
                attempt = Attempt(
                    pairing_key=run.pairing_key,
                    seed=run.seed,
                    name=record.name,
                    task=record.task.name,
                    created=records.now(),
                    command=run.command,
                )
                attempts.begin(results, attempt)
                attempts.finish(results, attempt, status="failed", cause=cause)


def recipe_of(
    overrides: Sequence[str], config_dir: Path | None = None, estimator: Any = None
) -> Recipe:
    """`Recipe.compose`, for a run that is meant to be made: a refusal counts as an attempt."""
    try:
        return Recipe.compose(overrides, config_dir, estimator)
    except InputError as error:
        if estimator is None:
            _withdraw_records(overrides, str(error))
        raise


def run(overrides: Sequence[str], config_dir: Path | None = None) -> Outcome:
    """One run, from the words of `bench run`."""
    (words,) = expand(overrides, multirun=False)
    return run_job(recipe_of(words, config_dir))


def run_in_turn(recipes: Sequence[Recipe]) -> list[Outcome]:
    outcomes = []
    for recipe in recipes:
        outcomes.append(outcome := run_job(recipe))
        if len(recipes) > 1 and outcome.status in ("failed", "unavailable"):
            log.error("  %s: %s", outcome.status, outcome.reason.partition("\n")[0])
    return outcomes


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


def exit_status(outcomes: Sequence[Outcome]) -> int:
    statuses = {outcome.status for outcome in outcomes}
    if not statuses & {"done", "stored", "partial"}:
        return min((outcome.exit_status for outcome in outcomes), default=0)
    return int(bool(statuses & {"failed", "unavailable"}))
