"""One run: data, audit, features, protocol, fit, predictions, scores, record."""

import logging
import platform
import re
import time
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from bench import catalog, featurizing, records
from bench.dataset import Benchmark, frame_hash
from bench.errors import BenchError, InputError
from bench.features import Features
from bench.records.schema import Leaks, Record, Run
from bench.runs.inert import inert
from bench.runs.recipe import Recipe
from bench.runs.space import grid_size
from bench.runs.training import Training, examples
from bench.runtime import cache, meter, provenance, workers
from bench.scoring import score, score_mean

log = logging.getLogger(__name__)
_CONN_RESAMPLES = 50


@dataclass(frozen=True)
class Executed:
    status: Literal["done", "stored", "partial"]  # made now; made before; resamples still to come
    run_id: str


def _run_id(fit: Training, benchmark: Benchmark) -> str:
    identity = cache.digest(
        fit.key,
        fit.recipe.pairing_key,
        benchmark.task.model_dump(mode="json"),
        benchmark.train.ref.hash,
        benchmark.test.ref.hash,
        frame_hash(benchmark.test.inputs),
        fit.looked_up(benchmark.test),
        provenance.fingerprint("bench.scoring").key,
    )
    stem = re.sub(r"[^A-Za-z0-9]+", "_", fit.recipe.model_name).strip("_") or "run"
    return f"{stem}-{identity[:12]}"


def _audit(benchmark: Benchmark) -> Leaks:
    from bench.chem.audit import audit

    found = audit(benchmark.train.rows["smiles"], benchmark.test.rows["smiles"])
    if found.overlap and not benchmark.overlap_allowed:
        pairs = ", ".join(f"{test} = {train}" for test, train in found.overlap[:5])
        raise BenchError(
            f"{found.n_overlap} molecules of {benchmark.test.label} are also in "
            f"{benchmark.train.label}: {pairs}"
        )
    return Leaks(
        overlap_ids=list(dict(found.overlap)),
        n_near_neighbours=len(found.near_neighbours),
        removed=benchmark.removed,
    )


def _test_features(fit: Training, benchmark: Benchmark) -> Features:
    features, failures = featurizing.featurize(fit.featurizers, benchmark.test.inputs)
    if failures:
        raise BenchError(
            f"{len(failures)} of {len(benchmark.test.rows)} test molecules have no features, "
            f"and a score on fewer would not be comparable: {examples(failures)}"
        )
    return features


def _budget(recipe: Recipe) -> str:
    protocol, search = recipe.config["protocol"], recipe.config["search"]
    match protocol["name"]:
        case "nested" if protocol["resamples"] < _CONN_RESAMPLES:
            held = f"nested, {protocol['resamples']} of {_CONN_RESAMPLES} resamples"
        case "nested":
            held = f"nested, {protocol['resamples']} resamples"
        case "repeated_cv":
            held = f"{protocol['repeats']} x {protocol['folds']}-fold cross-validation"
        case "cluster_out":
            held = f"{protocol['folds']} folds by {protocol['by']}"
        case _:
            held = "holdout"
    if not recipe.space:
        return f"{held}; untuned"
    size = grid_size(recipe.space) if search["name"] == "grid" else search["trials"]
    return f"{held}; {search['name']}, {size} trials, {search['folds']}-fold"


def _caveats(fit: Training, benchmark: Benchmark) -> list[str]:
    caveats = [fit.traits.caveat] if fit.traits.caveat else []
    if bounds := fit.recipe.config["train_range"]:
        caveats.append(f"trained on {bounds[0]:g} to {bounds[1]:g} {benchmark.task.unit} only")
    if fit.excluded:
        caveats.append(f"{len(fit.excluded)} training molecules had no features")
    return caveats


def _record(
    run_id: str, fit: Training, benchmark: Benchmark, predictions: pd.DataFrame, **details: Any
) -> Record:
    recipe, task, test = fit.recipe, benchmark.task, benchmark.test
    scores, subsets = score(predictions, test, task)
    ours = {"python": platform.python_version(), "qspr-bench": version("qspr-bench")}
    run = Run(
        command=recipe.command,
        config=inert(recipe.config),
        pairing_key=recipe.pairing_key,
        settings=recipe.departures,
        fit_key=fit.key,
        code_hash=fit.code.code_hash,
        seed=recipe.config["seed"],
        search=recipe.config["search"]["name"],
        protocol=recipe.config["protocol"]["name"],
        budget=_budget(recipe),
        versions=ours | fit.code.versions,
        hardware=meter.hardware(),
        excluded=fit.excluded,
        **details,
    )
    return Record(
        run_id=run_id,
        name=recipe.name,
        kind="run",
        created=records.now(),
        task=task,
        test=test.ref,
        train=benchmark.train.ref,
        featurizer=recipe.featurizer,
        model=recipe.model_name,
        caveats=_caveats(fit, benchmark),
        scores=scores,
        subsets=subsets,
        mean_baseline=score_mean(benchmark.train, test, task),
        run=run,
    )


def execute(recipe: Recipe, results: Path, resample: int | None = None) -> Executed:
    """Make the run's record, unless it is there. With `resample`, do that part of the protocol
    alone, and finish the run only if it was the last."""
    recipe.make_code_importable()
    benchmark = catalog.benchmark_of(recipe.config["task"], recipe.config["train"])
    fit = Training(recipe, benchmark.train)
    run_id = _run_id(fit, benchmark)
    folder = results / run_id
    if folder.exists():
        records.read_record(folder)  # a damaged record must not pass for a finished run
        return Executed("stored", run_id)
    if resample is not None and not fit.holds_out:
        raise InputError("resample needs a protocol that has resamples, such as protocol=nested")
    results.mkdir(parents=True, exist_ok=True)  # fail now, not after the fit
    fit.check(benchmark.test)
    audit = _audit(benchmark)

    # Imported late, since a finished run needs neither scikit-learn nor Optuna.
    from bench.runs import fitting
    from bench.runs.validation import Resampling

    start = time.perf_counter()
    test = _test_features(fit, benchmark)
    training = fitting.Examples(fit.X, fit.y, fit.groups)
    feature_seconds = time.perf_counter() - start

    resampling = Resampling(fit) if fit.holds_out else None
    if resampling and resample is not None:
        resampling.run(only=resample)
        if resampling.missing():
            return Executed("partial", run_id)
    with cache.lock(fit.plan.folder):
        if folder.exists():
            return Executed("stored", run_id)
        if resampling:
            resampling.run()
        validation, held_out = (
            resampling.summary(benchmark.task.tolerance) if resampling else (None, None)
        )
        parts = [part for _, part in sorted(resampling.results.items())] if resampling else []
        final, predictions = workers.call(fitting.fit_and_predict, fit.plan, training, test)
        cache.store(fit.plan.folder / "recipe.zip", value=recipe)
        costs = {"validation": meter.total(part.cost for part in parts), **final.costs}
        record = _record(
            run_id,
            fit,
            benchmark,
            predictions,
            seconds={"features": feature_seconds} | {n: c.seconds for n, c in costs.items()},
            cpu_seconds=sum(cost.cpu_seconds for name, cost in costs.items() if name != "predict"),
            peak_memory_mb=meter.total(costs.values()).peak_memory_mb,
            audit=audit,
            tuned=final.tuned,
            trials=[*(trial for part in parts for trial in part.trials), *final.trials],
            validation=validation,
            notes=final.notes,
        )
        records.write_record(results, record, predictions, held_out)
    return Executed("done", run_id)
