"""A finished run's model, from the cache or fitted again from its record."""

import logging
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import resources
from pathlib import Path
from typing import Any

import pandas as pd

from bench import catalog, records
from bench.contracts import Model
from bench.dataset import RELATION, Benchmark
from bench.errors import InputError
from bench.features import Array, Features
from bench.prediction import estimators
from bench.prediction.about import About
from bench.prediction.fitted import Fitted, Lazy, loaded
from bench.prediction.model import SavedModel
from bench.prediction.trust import members
from bench.records.schema import Record, Run
from bench.runs import fitting
from bench.runs.inert import inert, revived
from bench.runs.plan import Plan
from bench.runs.recipe import Recipe
from bench.runs.training import Training
from bench.runtime import cache, workers

log = logging.getLogger(__name__)
_QUIET_CODE = ("bench.baselines.", "bench.tasks.", "sklearn.")


def _fitted(plan: Plan, tuned: dict[str, Any]) -> Fitted:
    return Fitted(fitting.load_model(plan, tuned)[0])


def _needs_a_worker(*configs: catalog.Config) -> bool:
    """A framework would stay in the caller's process, and a user's code may change or crash."""
    return any(
        "requires" in item or not item["_target_"].startswith(_QUIET_CODE)
        for item in members(configs)
        if isinstance(item, dict) and "_target_" in item
    )


@dataclass(frozen=True)
class FittedRun:
    """A run with its training rows. It holds no test row, so it may be sent to a worker."""

    record: Record
    folder: Path  # of the record
    fit: Training
    tuned: dict[str, Any]
    all_data: bool = False  # `fit` has the test rows among its training rows

    @property
    def key(self) -> str:
        """Identifies the fitted model, for caching what is derived from it."""
        return cache.digest(self.fit.key, self.tuned)[:24]

    @cached_property
    def model(self) -> SavedModel:
        """Without intervals or a domain, which `bench.runs.calibrating` adds."""
        record, plan = self.record, self.fit.plan
        assert record.run
        scores = {"rmse": record.scores.rmse, "mae": record.scores.mae}
        settings = {k: v for k, v in record.run.config["model"].items() if k != "space"}
        about = About(
            name=record.name,
            run_id=record.run_id,
            task=record.task,
            train=record.train,
            test=record.test,
            all_data=self.all_data,
            scores=None if self.all_data else scores,
            settings=settings | inert(self.tuned),
            featurizers={
                name: config
                for name, config in self.fit.featurizers.items()
                if name not in plan.transformers
            },
            isolated=_needs_a_worker(plan.model, self.fit.featurizers),
        )
        return SavedModel(about, Lazy(partial(_fitted, plan, self.tuned)))

    def training_data(self) -> tuple[Features, Array]:
        """Empty for a model that learns nothing."""
        return self.fit.X, self.fit.y

    def new_model(self) -> Model:
        """An unfitted copy. Call this in a worker."""
        return estimators.new_model(self.fit.plan, self.tuned)

    def fit_if_gone(self, why: str) -> None:
        with cache.lock(self.fit.plan.folder):
            try:
                self.model.ask(loaded)
            except KeyError:
                log.warning("%s", why)
                spare = copy(self.fit)  # or the run would carry its features in every pickle
                workers.call(_refit, self.fit.plan, self.tuned, spare.X, spare.y)


def _refit(plan: Plan, tuned: dict[str, Any], X: Features, y: Array) -> None:
    fitting.fit_model(plan, tuned, X, y)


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
            # Tasks that share a training set share the fit, and so this entry.
            if all(folder.exists() for folder in cached.config_dirs):
                if cached.config["task"]["name"] == record.task.name:
                    return cached
                folder = next(iter(cached.config_dirs), None)
                return replace(_recomposed(record, run, folder), config_dirs=cached.config_dirs)
    return _recomposed(record, run, config_dir)


def benchmark_of(run: FittedRun) -> Benchmark:
    """The run's task with its test set, as it was then."""
    return catalog.benchmark_of(run.fit.recipe.config["task"], run.fit.recipe.config["train"])


def find(run_id: str, results: Path, config_dir: Path | None = None) -> FittedRun:
    """The run with this id (or start of one), among `results` or else the reference records."""
    reference = Path(str(resources.files("bench.leaderboard") / "reference"))
    folder = records.find_record(run_id, results, reference)
    record = records.read_record(folder)
    if record.run is None or record.train is None:
        raise InputError(f"{record.run_id} is an outside entry, so there is no model to use")
    recipe = _recipe(record, record.run, config_dir)
    recipe.make_code_importable()
    train = catalog.benchmark_of(recipe.config["task"], recipe.config["train"]).train
    if train.ref.hash != record.train.hash:
        raise InputError(
            f"{record.train.label} has changed since {record.run_id} was run. "
            f"Run it again: {record.run.command}"
        )
    return FittedRun(record, folder, Training(recipe, train), revived(record.run.tuned, {}))


def restore(run_id: str, results: Path, config_dir: Path | None = None) -> FittedRun:
    """As `find`, with the fitted model in the cache."""
    run = find(run_id, results, config_dir)
    assert run.record.run
    if run.fit.key != run.record.run.fit_key:
        log.warning(
            "Code or libraries have changed since %s was run, so its predictions may have too.",
            run.record.run_id,
        )
    run.fit_if_gone(f"The model of {run.record.run_id} is gone: refitting it from its record.")
    return run


def on_all_data(run: FittedRun) -> FittedRun:
    """The recipe at its tuned settings, fitted on the training and test rows together."""
    benchmark = benchmark_of(run)
    train, test = benchmark.train.rows, benchmark.test.rows
    if benchmark.test.ref.hash != run.record.test.hash:
        raise InputError(f"{run.record.test.label} has changed since {run.record.run_id} was run.")
    # The test rows are what the task is about, so a model that tells sources apart trusts them.
    marks = {"trusted": True, "source": benchmark.test.name, "pool": benchmark.test.name}
    test = test.assign(**{name: mark for name, mark in marks.items() if name in train})
    test = test.rename(index={id_: f"test {id_}" for id_ in train.index.intersection(test.index)})
    rows = pd.concat([train, test]).fillna({RELATION: "="})
    fit = Training(run.fit.recipe, replace(benchmark.train, rows=rows))
    whole = replace(run, fit=fit, all_data=True)
    whole.fit_if_gone(f"Fitting on all {len(fit.train.rows):,} rows.")
    return whole
