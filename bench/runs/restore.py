"""A finished run's model, from the cache or fitted again from its record."""

import logging
from copy import copy
from dataclasses import dataclass, replace
from importlib import resources
from pathlib import Path
from typing import Any

import pandas as pd

from bench import catalog, featurizing, records
from bench.contracts import Model
from bench.dataset import Benchmark
from bench.errors import InputError
from bench.features import Array, Features
from bench.prediction import estimators
from bench.records.schema import Record, Run
from bench.runs import fitting
from bench.runs.inert import revived
from bench.runs.recipe import Recipe
from bench.runs.training import Training
from bench.runtime import cache, workers

log = logging.getLogger(__name__)
_loaded: dict[str, Model] = {}  # the last model, so that a stream of batches loads it once


@dataclass(frozen=True)
class FittedRun:
    """Picklable. Call `model`, `new_model` and `predict` in a worker."""

    record: Record
    benchmark: Benchmark
    fit: Training
    tuned: dict[str, Any]

    @property
    def key(self) -> str:
        """Identifies the fitted model, for caching what is derived from it."""
        return cache.digest(self.fit.key, self.tuned)[:24]

    def featurize(self, rows: pd.DataFrame, keep: bool = True) -> tuple[Features, dict[str, str]]:
        return featurizing.featurize(self.fit.featurizers, rows, keep)

    def training_data(self) -> tuple[Features, Array]:
        """Empty for a model that learns nothing."""
        return self.fit.X, self.fit.y

    def new_model(self) -> Model:
        return estimators.new_model(self.fit.plan, self.tuned)

    def model(self) -> Model:
        if self.key not in _loaded:
            _loaded.clear()
            _loaded[self.key] = fitting.load_model(self.fit.plan, self.tuned)[0]
        return _loaded[self.key]

    def predict(self, features: Features) -> pd.DataFrame:
        return estimators.predict(self.model(), features)


def _is_cached(run: FittedRun) -> bool:
    _loaded.clear()
    try:
        run.model()
    except KeyError:
        return False
    return True


def _refit(run: FittedRun, X: Features, y: Array) -> None:
    fitting.fit_model(run.fit.plan, run.tuned, X, y)


def _recomposed(record: Record, run: Run, config_dir: Path | None) -> Recipe:
    assert record.train
    choices = [
        f"task='{record.task.name}'",
        f"train='{record.train.name}'",
        f"model='{record.model}'",
    ]
    if "features" not in run.config["model"] and record.featurizer:
        choices.append(f"featurizer=[{record.featurizer.replace('+', ',')}]")
    try:
        composed = catalog.compose(choices, config_dir)
    except InputError as error:
        raise InputError(f"{error} For a model of your own, give --config-dir.") from error
    recipe = Recipe.from_hydra(composed, composed.hydra, allow_missing=True)
    stored = {key: value for key, value in run.config.items() if key not in ("task", "train")}
    return replace(recipe, config=recipe.config | revived(stored, recipe.config))


def _recipe(record: Record, run: Run, config_dir: Path | None) -> Recipe:
    # The cache, unlike a record, is trusted, and knows where a user's own code lies.
    if config_dir is None and run.fit_key.isalnum():
        try:
            cached: Recipe = cache.load(cache.cache_dir() / "fits" / run.fit_key / "recipe.zip")
        except KeyError:
            pass
        else:
            if all(folder.exists() for folder in cached.config_dirs):
                return cached
    return _recomposed(record, run, config_dir)


def restore(run_id: str, results: Path, config_dir: Path | None = None) -> FittedRun:
    """The run with this id (or start of one), among `results` or else the reference records."""
    reference = Path(str(resources.files("bench.leaderboard") / "reference"))
    record = records.read_record(records.find_record(run_id, results, reference))
    if record.run is None or record.train is None:
        raise InputError(f"{record.run_id} is an outside entry, so there is no model to use")
    recipe = _recipe(record, record.run, config_dir)
    recipe.make_code_importable()
    benchmark = catalog.benchmark_of(recipe.config["task"], recipe.config["train"])
    if benchmark.train.ref.hash != record.train.hash:
        raise InputError(
            f"{record.train.label} has changed since {record.run_id} was run. "
            f"Run it again: {record.run.command}"
        )
    fit = Training(recipe, benchmark.train)
    run = FittedRun(record, benchmark, fit, revived(record.run.tuned, {}))
    with cache.lock(fit.plan.folder):
        if not workers.call(_is_cached, run):
            state = "gone" if fit.key == record.run.fit_key else "stale (code or libraries changed)"
            log.warning(
                "The model of %s is %s: refitting it from its record.", record.run_id, state
            )
            spare = copy(fit)  # or `run` would carry the training features in every pickle
            workers.call(_refit, run, spare.X, spare.y)
        elif fit.key != record.run.fit_key:
            log.warning("%s was refitted with newer code or libraries.", record.run_id)
    return run
