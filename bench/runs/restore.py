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
from bench.dataset import BORROWED, RELATION, Benchmark, Dataset
from bench.errors import InputError
from bench.features import Array, Features
from bench.prediction import estimators
from bench.prediction.about import About
from bench.prediction.fitted import Fitted, Lazy, loaded
from bench.prediction.model import SavedModel
from bench.prediction.trust import members
from bench.records.schema import Record
from bench.runs import fitting
from bench.runs.plan import Plan
from bench.runs.recipe import Recipe
from bench.runs.stored_config import hidden_values, inert, revived
from bench.runs.training import Training
from bench.runtime import cache, workers
from bench.userdata import versions

log = logging.getLogger(__name__)
_QUIET_CODE = ("bench.baselines.", "bench.tasks.", "sklearn.")


def _fitted(plan: Plan, tuned: dict[str, Any], secrets: dict[str, str]) -> Fitted:
    return Fitted(fitting.load_model(plan, tuned)[0], secrets=secrets)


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
        hidden = hidden_values(self.fit.recipe.config, self.fit.recipe.visible)
        # A default that the interpolation spells out is no secret.
        secrets = {value: written for value, written in hidden if value not in written}
        return SavedModel(about, Lazy(partial(_fitted, plan, self.tuned, secrets)))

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


def benchmark_of(run: FittedRun) -> Benchmark:
    """The run's task with its test set, as it was then."""
    return run.fit.recipe.benchmark()


def _training_set(recipe: Recipe, record: Record) -> Dataset:
    """The test set is read only for rows that must lose its compounds again."""
    config = recipe.config["train"]
    if "rows" in config:
        for folder in recipe.config_dirs:
            catalog.make_importable(folder)
        rows = catalog.build(config["rows"])
        own = Dataset(config["name"], config["label"], rows, tuple(record.task.supplies))
        if record.train and own.ref.hash == record.train.hash:
            return own
    return recipe.benchmark().train


def find(run_id: str, results: Path, config_dir: Path | None = None) -> FittedRun:
    """The run with this id (or start of one), among `results` or else the reference records."""
    reference = Path(str(resources.files("bench.leaderboard") / "reference"))
    folder = records.find_record(run_id, results, reference)
    record = records.read_record(folder)
    if record.run is None or record.train is None:
        raise InputError(f"{record.run_id} is an outside entry, so there is no model to use")
    recipe = Recipe.from_record(record, config_dir)
    train = _training_set(recipe, record)
    if train.ref.hash != record.train.hash and (version := versions.version_of(record.train)):
        # An early record does not name the version of its set, which has grown since.
        then = zip(("task", "train"), versions.configs_at(record.train.name, version), strict=True)
        recipe = replace(recipe, config=recipe.config | dict(then))
        train = _training_set(recipe, record)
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
    source = test.get("source", run.record.task.name)
    marks = {"trusted": True, "source": source, BORROWED: False}
    test = test.assign(**{name: mark for name, mark in marks.items() if name in train})
    test = test.rename(index={id_: f"test {id_}" for id_ in train.index.intersection(test.index)})
    rows = pd.concat([train, test]).fillna({RELATION: "="})
    fit = Training(run.fit.recipe, replace(benchmark.train, rows=rows))
    whole = replace(run, fit=fit, all_data=True)
    whole.fit_if_gone(f"Fitting on all {len(fit.train.rows):,} rows.")
    return whole
