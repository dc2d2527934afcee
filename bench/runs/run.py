"""One run: data, audit, features, protocol, fit, predictions, scores, record."""

import logging
import platform
import re
import time
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from bench import featurizing, records
from bench.dataset import RELATION, Benchmark, frame_hash
from bench.errors import BenchError, InputError
from bench.features import Features
from bench.records.schema import Leaks, OutsideData, Record, Run
from bench.runs.plan import Examples
from bench.runs.recipe import Recipe
from bench.runs.space import grid_size
from bench.runs.stored_config import inert
from bench.runs.training import Training, examples
from bench.runs.validation import Resampling
from bench.runtime import cache, meter, provenance, workers
from bench.scoring import score, score_mean, score_unseen

log = logging.getLogger(__name__)
_FIT_AND_PREDICT = workers.by_name("bench.runs.fitting:fit_and_predict")


def _run_id(training: Training, benchmark: Benchmark) -> str:
    identity = cache.digest(
        training.key,
        training.recipe.pairing_key,
        benchmark.task.model_dump(mode="json"),
        benchmark.train.ref.hash,
        benchmark.test.ref.hash,
        frame_hash(benchmark.test.inputs),
        training.looked_up(benchmark.test),
        provenance.fingerprint("bench.scoring").key,
    )
    stem = re.sub(r"[^A-Za-z0-9]+", "_", training.recipe.model_name).strip("_") or "run"
    return f"{stem}-{identity[:12]}"


def _is_finished(folder: Path) -> bool:
    if not folder.exists():
        return False
    if damaged := records.damaged_files(folder, records.read_record(folder)):
        log.warning("  %s of %s is damaged, so the record is made again", damaged[0], folder.name)
    return not damaged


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


def _outside_data(training: Training, benchmark: Benchmark) -> list[OutsideData]:
    from bench.chem.identity import is_seen

    test = benchmark.test.rows["smiles"]
    return [
        OutsideData(
            name=weights.name,
            n_compounds=len(weights.keys),
            overlap_ids=list(test.index[is_seen(test, weights.keys)]),
        )
        for weights in training.pretraining
    ]


def _test_features(training: Training, benchmark: Benchmark) -> Features:
    features, failures = featurizing.featurize(training.featurizers, benchmark.test.inputs)
    if failures:
        raise BenchError(
            f"{len(failures)} of {len(benchmark.test.rows)} test molecules have no features, "
            f"and a score on fewer would not be comparable: {examples(failures)}"
        )
    return features


def _budget(recipe: Recipe, held_out: str) -> str:
    search = recipe.config["search"]
    if not recipe.space:
        return f"{held_out}; untuned"
    size = grid_size(recipe.space) if search["name"] == "grid" else search["trials"]
    return f"{held_out}; {search['name']}, {size} trials, {search['folds']}-fold"


def _caveats(training: Training, benchmark: Benchmark) -> list[str]:
    caveats = [training.traits.caveat] if training.traits.caveat else []
    if bounds := training.recipe.config["train_range"]:
        caveats.append(f"trained on {bounds[0]:g} to {bounds[1]:g} {benchmark.task.unit} only")
    if training.excluded:
        caveats.append(f"{len(training.excluded)} training molecules had no features")
    rows = training.X.rows
    if RELATION in rows and (count := rows[RELATION].ne("=").sum()):
        how = "learned as bounds" if training.traits.learns_bounds else "taken as exact values"
        caveats.append(f"{count} training bounds were {how}")
    return caveats


def _record(
    run_id: str, training: Training, benchmark: Benchmark, predictions: pd.DataFrame, **details: Any
) -> Record:
    recipe, task, test = training.recipe, benchmark.task, benchmark.test
    scores, subsets = score(predictions, test, task)
    ours = {"python": platform.python_version(), "qspr-bench": version("qspr-bench")}
    run = Run(
        command=recipe.command,
        config=inert(recipe.visible),
        pairing_key=recipe.pairing_key,
        settings=recipe.departures,
        about=recipe.about,
        fit_key=training.key,
        code_hash=training.code.code_hash,
        seed=recipe.config["seed"],
        search=recipe.config["search"]["name"],
        protocol=recipe.config["protocol"]["name"],
        versions=ours | training.code.versions | training.programs,
        hardware=meter.hardware(),
        excluded=training.excluded,
        outside_data=_outside_data(training, benchmark),
        **details,
    )
    record = Record(
        run_id=run_id,
        name=recipe.name,
        kind="run",
        created=records.now(),
        task=task,
        test=test.ref,
        train=benchmark.train.ref,
        featurizer=recipe.featurizer,
        model=recipe.model_name,
        caveats=_caveats(training, benchmark),
        scores=scores,
        subsets=subsets,
        mean_baseline=score_mean(benchmark.train, test, task),
        run=run,
    )
    run.unseen = score_unseen(predictions, test, task, record.seen_ids)
    return record


def make_record(recipe: Recipe) -> tuple[Literal["done", "stored", "partial"], str]:
    """The status and id of the run: made now, made before, or with resamples still to come."""
    benchmark = recipe.benchmark()
    training = Training(recipe, benchmark.train)
    run_id, resample = _run_id(training, benchmark), recipe.job["resample"]
    folder, afresh = recipe.results / run_id, recipe.job["force"] or bool(training.code.untraced)
    if resample is not None and not training.holds_out:
        raise InputError("resample needs a protocol that has resamples, such as protocol=nested")
    if training.code.untraced:
        log.warning("  Nothing is reused, since %s", "; ".join(training.code.untraced))
    if afresh and resample is not None:
        raise InputError("Jobs for single resamples share their work, so it cannot be made afresh")
    if afresh:
        training.forget()
    elif _is_finished(folder):
        return "stored", run_id
    training.check(benchmark.test)
    audit = _audit(benchmark)

    start = time.perf_counter()
    test = _test_features(training, benchmark)
    data = Examples(training.X, training.y, training.groups)
    feature_seconds = time.perf_counter() - start

    resampling = Resampling(training, data)
    if resample is not None:
        resampling.run(only=resample)
        if resampling.missing():
            return "partial", run_id
    with cache.lock(training.plan.folder):
        if not afresh and _is_finished(folder):
            return "stored", run_id
        resampling.run()
        validation, held_out = resampling.summary(benchmark.task)
        parts = [part for _, part in sorted(resampling.results.items())]
        final, predictions = workers.call(_FIT_AND_PREDICT, training.plan, data, test)
        recipe.remember_origin(run_id)
        costs = {"validation": meter.total(part.cost for part in parts), **final.costs}
        record = _record(
            run_id,
            training,
            benchmark,
            predictions,
            budget=_budget(recipe, resampling.description),
            seconds={"features": feature_seconds} | {n: c.seconds for n, c in costs.items()},
            cpu_seconds=sum(cost.cpu_seconds for name, cost in costs.items() if name != "predict"),
            peak_memory_mb=meter.total(costs.values()).peak_memory_mb,
            audit=audit,
            tuned=final.tuned,
            trials=[*(trial for part in parts for trial in part.trials), *final.trials],
            validation=validation,
            notes=final.notes,
        )
        records.write_record(recipe.results, record, predictions, held_out, replace=True)
    return "done", run_id
