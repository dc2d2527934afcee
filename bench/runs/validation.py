"""Running a protocol's resamples, each stored as it finishes."""

import hashlib
import inspect
import warnings
from contextlib import suppress
from functools import partial

import pandas as pd
import psutil
from tqdm import tqdm

from bench import catalog
from bench.catalog import Config
from bench.dataset import RELATION, TaskInfo
from bench.errors import InputError
from bench.features import Array
from bench.records.schema import Resample, Validation
from bench.runs.plan import Examples, ResampleResult
from bench.runs.training import Training
from bench.runtime import cache, limits, workers
from bench.scoring import score_values


def _splits(
    config: Config, seed: int, rows: pd.DataFrame, y: Array, groups: Array
) -> tuple[list[tuple[Array, Array]], str]:
    """In a worker, since a protocol may be a user's code. Gives its description too."""
    from bench.data.folds import honest_splits  # scikit-learn's import is the workers' to pay

    protocol = catalog.build({key: value for key, value in config.items() if key != "name"})
    if not hasattr(protocol, "split"):
        raise InputError(f"{config['_target_']} is no protocol: it needs `split(X, y, groups)`")
    if (
        "random_state" not in config
        and "random_state" in inspect.signature(type(protocol)).parameters
    ):
        protocol.random_state = seed
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The groups parameter is ignored")
        splits = honest_splits(
            rows, groups, lambda own: protocol.split(rows.iloc[own], y[own], groups[own])
        )
    return splits, getattr(protocol, "description", f"{config['name']}, {len(splits)} resamples")


class Resampling:
    def __init__(self, training: Training, data: Examples) -> None:
        self.training, self.data = training, data
        self.results: dict[int, ResampleResult] = {}
        protocol = training.recipe.config["protocol"]
        self.splits: list[tuple[Array, Array]] = []
        self.description: str = protocol["name"]
        if training.holds_out:
            self.splits, self.description = workers.call(
                _splits, protocol, training.plan.seed, data.X.rows, data.y, data.groups
            )

    def missing(self) -> list[int]:
        for number in set(range(len(self.splits))) - set(self.results):
            with suppress(KeyError):
                self.results[number] = cache.load(self.training.plan.resample_file(number))
        return [number for number in range(len(self.splits)) if number not in self.results]

    def run(self, only: int | None = None) -> None:
        if only is not None and only not in range(len(self.splits)):
            raise InputError(f"resample must be from 0 to {len(self.splits) - 1}")
        if not (todo := [(n, self.splits[n]) for n in self.missing() if only in (None, n)]):
            return
        work, cores = (
            partial(workers.by_name("bench.runs.fitting:resample"), self.training.plan, self.data),
            workers.thread_count(),
        )
        # Whole resamples keep the cores busier than the threads of small fits do.
        free = min(psutil.virtual_memory().available, limits.memory_limit())
        side_by_side = (
            len(todo) >= cores > 1 and cores * self.training.traits.memory_bytes < free / 2
        )
        steps = (
            workers.spread(work, todo) if side_by_side else (workers.call(work, t) for t in todo)
        )
        for _ in tqdm(steps, "resamples", len(todo), leave=False, disable=None):
            pass

    def summary(self, task: TaskInfo) -> tuple[Validation | None, pd.DataFrame | None]:
        """The scores of the resamples, and the predictions behind them."""
        if not self.splits:
            return None, None
        self.missing()
        rows, held_out = self.training.train.rows, hashlib.sha256()
        resamples, frames = [], []
        for number in range(len(self.splits)):
            result = self.results[number]
            predicted = result.predictions["prediction"]
            held = rows.loc[predicted.index]
            scores = score_values(
                held["value"],
                predicted,
                task.tolerance,
                relation=held.get(RELATION),
                bootstrap=False,
            )
            resamples.append(Resample(scores=scores, tuned=result.tuned))
            frames.append(
                pd.Series(number, predicted.index).to_frame("resample").join(result.predictions)
            )
            held_out.update(repr(sorted(predicted.index)).encode())
        return Validation(splits_hash=held_out.hexdigest(), resamples=resamples), pd.concat(frames)
