"""`bench.run` and `bench.sweep`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

import bench
from bench import records
from bench.errors import InputError
from bench.records.schema import Record
from bench.runs import jobs
from bench.runs.overrides import expand, word
from bench.runs.recipe import Recipe
from bench.scoring import Scores

log = logging.getLogger(__name__)
Names = str | Sequence[str] | None


@dataclass(frozen=True)
class Result:
    """A finished run.

    Attributes:
        run_id: Names the run in every command.
        scores: `rmse`, `mae`, `bias`, `sdep` and the others, with their 95% `intervals`.
        folder: Where the record is.
        record: Everything that `record.json` holds.
    """

    run_id: str
    scores: Scores
    folder: Path = field(repr=False)
    record: Record = field(repr=False)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """`prediction`, and `std` if the model gives one, for each test molecule by id."""
        return records.read_predictions(self.folder)

    @cached_property
    def model(self) -> Any:
        """The fitted model, as `bench.load_model` gives it."""
        return bench.load_model(self.run_id, results=self.folder.parent)


def _recipes(
    choices: dict[str, Any], overrides: Sequence[str], config_dir: str | Path | None, multirun: bool
) -> list[Recipe]:
    is_named = isinstance(choices["model"], str | None)
    estimator = None if is_named else choices.pop("model")
    words = [f"{key}={word(value)}" for key, value in choices.items() if value is not None]
    words += [overrides] if isinstance(overrides, str) else overrides
    folder = Path(config_dir) if config_dir else None
    return [jobs.recipe_of(each, folder, estimator) for each in expand(words, multirun=multirun)]


def run(
    task: str | None = None,
    *,
    train: Names = None,
    featurizer: Names = None,
    model: Any = None,
    seed: int | None = None,
    results: str | Path | None = None,
    overrides: Sequence[str] = (),
    config_dir: str | Path | None = None,
) -> Result:
    """Fit a model, score it on a task's test set, and store the record.

    A run that is already in `results` is read, not made again.

    Args:
        task: A built-in task, or a set of your own from `add_data`.
        train: A training set of the same property, or a list to pool. Default: the task's own.
        featurizer: A name, or a list to join. Default: the model's own.
        model: A name, or an estimator object with scikit-learn's `fit` and `predict`.
        seed: For the model, the search and the resamples. Default: 0.
        results: The folder of records. Default: `results`.
        overrides: Further words of `bench run`, such as `"search=grid"`.
        config_dir: A folder with YAML files of your own.

    Raises:
        bench.errors.BenchError: With the cause, if the run gives no record.
    """
    choices = {"task": task, "train": train, "featurizer": featurizer, "model": model}
    choices |= {"seed": seed, "results": results and str(results)}
    (recipe,) = _recipes(choices, overrides, config_dir, multirun=False)
    outcome = jobs.run_job(recipe)
    if outcome.folder is None:
        raise outcome.error(outcome.reason or "The run has resamples still to come")
    record = records.read_record(outcome.folder)
    return Result(record.run_id, record.scores, outcome.folder, record)


def _each(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple | range) else [values]


def sweep(
    task: Names = None,
    *,
    train: Any = None,
    featurizer: Any = None,
    model: Any = None,
    seed: int | Sequence[int] | None = None,
    results: str | Path | None = None,
    overrides: Sequence[str] = (),
    config_dir: str | Path | None = None,
) -> pd.DataFrame:
    """Run every combination, and return the scores with the columns of `table`.

    The arguments are those of `run`, and a list holds the values to sweep over. To join
    featurizers or pool training sets, put a list inside it: `featurizer=["rdkit", ["ecfp",
    "rdkit"]]`. A pairing that makes no sense is skipped, with a warning.

    Raises:
        bench.errors.BenchError: At the end, if any run failed. The finished ones are kept.
    """
    from bench.api.scores import table_of

    axes = {"task": task, "train": train, "featurizer": featurizer, "model": model, "seed": seed}
    place = {"results": results and str(results)}
    recipes = [
        recipe
        for values in product(*map(_each, axes.values()))
        for recipe in _recipes(
            dict(zip(axes, values, strict=True)) | place, overrides, config_dir, True
        )
    ]
    if not recipes:
        raise InputError("The sweep holds no run")
    outcomes = jobs.run_in_turn(recipes)
    unfinished = sorted((o for o in outcomes if o.reason), key=lambda o: o.status == "skipped")
    if jobs.exit_status(outcomes):
        raise unfinished[0].error(jobs.summary(outcomes))
    if unfinished:
        log.warning("%s", jobs.summary(outcomes))
    return table_of(list(dict.fromkeys(each.folder for each in outcomes if each.folder)))
