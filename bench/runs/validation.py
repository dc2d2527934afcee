"""Running a protocol's resamples, each stored as it finishes."""

import hashlib
from contextlib import suppress
from functools import partial

import pandas as pd
import psutil
from tqdm import tqdm

from bench.errors import InputError
from bench.features import Array
from bench.records.schema import Resample, Validation
from bench.runs import fitting, protocols
from bench.runs.plan import ResampleResult
from bench.runs.training import Training
from bench.runtime import cache, workers
from bench.scoring import score_values


def _clusters(fit: Training) -> Array:
    from bench.clustering.butina import butina_labels
    from bench.clustering.scaffolds import scaffolds

    protocol, smiles = fit.recipe.config["protocol"], fit.X.rows["smiles"].tolist()
    if protocol["by"] not in ("butina", "scaffold"):
        raise InputError("protocol.by must be butina or scaffold")
    by_scaffold = protocol["by"] == "scaffold"
    labels = scaffolds(smiles) if by_scaffold else butina_labels(smiles, protocol["cutoff"])
    # Tautomers and salts of one compound may have fallen into different clusters.
    clusters: Array = pd.factorize(pd.Series(labels).groupby(fit.groups).transform("first"))[0]
    return clusters


def splits_of(fit: Training) -> list[protocols.Split]:
    protocol, seed = fit.recipe.config["protocol"], fit.plan.seed
    for count, least in (("resamples", 1), ("repeats", 1), ("folds", 2)):
        if type(value := protocol.get(count, least)) is not int or value < least:
            raise InputError(f"protocol.{count} must be a whole number, at least {least}")
    match protocol["name"]:
        case "nested":
            resamples, held_out = protocol["resamples"], protocol["held_out"]
            return protocols.random_resamples(fit.groups, seed, resamples, held_out)
        case "repeated_cv":
            return protocols.repeated_folds(
                fit.groups, seed, protocol["folds"], protocol["repeats"]
            )
        case "cluster_out":
            return protocols.balanced_folds(_clusters(fit), protocol["folds"])
    raise InputError(f"There is no protocol named {protocol['name']!r}")


class Resampling:
    def __init__(self, fit: Training) -> None:
        self.fit = fit
        self.splits = splits_of(fit)
        self.results: dict[int, ResampleResult] = {}

    def missing(self) -> list[int]:
        for number in set(range(len(self.splits))) - set(self.results):
            with suppress(KeyError):
                self.results[number] = cache.load(self.fit.plan.resample_file(number))
        return [number for number in range(len(self.splits)) if number not in self.results]

    def run(self, only: int | None = None) -> None:
        if only is not None and only not in range(len(self.splits)):
            raise InputError(f"resample must be from 0 to {len(self.splits) - 1}")
        fit, cores = self.fit, workers.thread_count()
        todo = [(n, self.splits[n]) for n in self.missing() if only in (None, n)]
        work = partial(fitting.resample, fit.plan, fitting.Examples(fit.X, fit.y, fit.groups))
        # Whole resamples keep the cores busier than the threads of small fits do.
        roomy = cores * fit.traits.memory_bytes < psutil.virtual_memory().available / 2
        side_by_side = roomy and len(todo) >= cores > 1
        steps = (
            workers.spread(work, todo) if side_by_side else (workers.call(work, t) for t in todo)
        )
        for _ in tqdm(steps, "resamples", len(todo), leave=False, disable=None):
            pass

    def summary(self, tolerance: float) -> tuple[Validation, pd.DataFrame]:
        """The scores of the resamples, and the predictions behind them."""
        self.missing()
        labels, held_out = self.fit.train.rows["value"], hashlib.sha256()
        resamples, frames = [], []
        for number in range(len(self.splits)):
            result = self.results[number]
            predicted = result.predictions["prediction"]
            scores = score_values(labels[predicted.index], predicted, tolerance, bootstrap=False)
            resamples.append(Resample(scores=scores, tuned=result.tuned))
            frames.append(pd.DataFrame({"resample": number, "prediction": predicted}))
            held_out.update(repr(sorted(predicted.index)).encode())
        return Validation(splits_hash=held_out.hexdigest(), resamples=resamples), pd.concat(frames)
