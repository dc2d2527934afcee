"""One job: whatever happens in it becomes an `Outcome`."""

import logging
import traceback
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from pydantic import BaseModel

from bench import catalog, records
from bench.errors import BenchError, DataUnavailable, InputError, Unsuitable
from bench.records import attempts
from bench.records.schema import Attempt
from bench.runs.recipe import Recipe
from bench.runs.run import execute
from bench.runtime.logs import describe_os_error

log = logging.getLogger(__name__)


class Outcome(BaseModel):
    name: str
    status: Literal["done", "stored", "partial", "skipped", "unavailable", "failed"]
    run_id: str | None = None
    folder: Path | None = None  # of the record, once there is one
    reason: str = ""
    exit_status: int = 0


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


def job_name(hydra: Any) -> str:
    return " ".join(hydra.overrides.task) or "the default run"


def run_job(config: DictConfig, hydra: Any) -> Outcome:
    name = job_name(hydra)
    try:
        recipe = Recipe.from_hydra(config, hydra)
    except (InputError, OmegaConfBaseException) as error:
        return Outcome(name=name, status="failed", reason=str(error), exit_status=2)
    results = Path(str(config.results)).expanduser().absolute()
    name = f"{recipe.config['task']['name']}: {recipe.name}"
    attempt = Attempt(
        pairing_key=recipe.pairing_key,
        seed=recipe.config["seed"],
        name=recipe.name,
        task=recipe.config["task"]["name"],
        created=records.now(),
        command=recipe.command,
    )
    try:
        attempts.begin(results, attempt)
        catalog.check_pairing(recipe.config["task"], recipe.config["train"])
        catalog.check_scope(recipe.model_name, recipe.estimator, recipe.config["task"])
        log.info("%s%s", name, "" if config.resample is None else f", resample {config.resample}")
        done = execute(recipe, results, config.resample)
    except Exception as error:
        kinds: dict[type, Any] = {Unsuitable: "skipped", DataUnavailable: "unavailable"}
        status, cause = kinds.get(type(error), "failed"), _cause(error)
        with suppress(OSError):  # a full disk may be the very cause
            attempts.finish(results, attempt.model_copy(update={"status": status, "cause": cause}))
        code = error.exit_status if isinstance(error, BenchError) else 1
        return Outcome(name=name, status=status, reason=cause, exit_status=code)
    if done.status == "partial":
        return Outcome(name=name, status="partial", run_id=done.run_id)
    attempts.finish(results, attempt.model_copy(update={"status": "done", "run_id": done.run_id}))
    return Outcome(name=name, status=done.status, run_id=done.run_id, folder=results / done.run_id)


def run(overrides: Sequence[str], config_dir: Path | None = None) -> Outcome:
    """One run from Python, as in `run(["task=melting_open", "model=lightgbm"])`."""
    config = catalog.compose(overrides, config_dir)
    return run_job(config, config.hydra)
