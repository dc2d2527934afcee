"""`bench generate` from Python."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from hydra.core.override_parser.types import Quote, QuotedString

from bench import catalog, scoring
from bench.data.reading import ReadOptions, read_table
from bench.data.writing import check_output
from bench.dataset import Benchmark
from bench.errors import BenchError, InputError
from bench.generation import quality
from bench.generation.corpus import build_corpus
from bench.generation.findings import Findings
from bench.generation.generator import check_tensorflow, train_and_sample
from bench.generation.page import fill_page
from bench.generation.request import configuration, make_request
from bench.reports.folder import default_folder, replaceable_files
from bench.reports.report import Report
from bench.runs import jobs
from bench.runs.restore import FittedRun, restore
from bench.runtime import workers

KIND = "generation"
_SAMPLE_COLUMNS = [
    *("id", "smiles", "low", "high", "valid", "unique", "new", "sa_score", "aimed", "judged"),
    *("pc1", "pc2"),
]
log = logging.getLogger(__name__)


def generate(
    task: str,
    ranges: Sequence[tuple[float, float]],
    *,
    train: str | None = None,
    preset: str = "small",
    settings: Mapping[str, Any] | None = None,
    count: int = 1000,
    temperature: float = 1.0,
    search: int = 0,
    seed: int = 0,
    unlabelled: Path | None = None,
    read_options: ReadOptions | None = None,
    results: Path = Path("results"),
    out: Path | None = None,
) -> Findings:
    """Train the autoencoder (or find it trained), sample for each range, and write the report."""
    request = make_request(
        preset,
        settings or {},
        ranges=ranges,
        count=count,
        temperature=temperature,
        search=search,
        seed=seed,
    )
    request.settings.require_memory()
    benchmark = catalog.load_benchmark(task, train)
    _check_reach(benchmark, request.ranges)
    aims = "_".join(f"{low:g}to{high:g}" for low, high in request.ranges)
    folder = out or default_folder(results, f"generate-{task}-{benchmark.train.name}-{aims}")
    title = f"Generated molecules: {benchmark.task.title}, {benchmark.train.label}"
    report = Report(
        folder,
        kind=KIND,
        title=title,
        task=task,
        trains=benchmark.train.name.split("+"),
        own_molecules=unlabelled is not None,
    )
    if unlabelled:
        for replaced in replaceable_files(folder, KIND):
            check_output(replaced, unlabelled)

    structures = _unlabelled_structures(unlabelled, read_options or ReadOptions())
    workers.call(check_tensorflow)
    corpus = build_corpus(benchmark, structures, request.settings.max_tokens, seed)
    if unlabelled and corpus.unlabelled.empty:
        fates = corpus.counts.query("unlabelled > 0")
        causes = "; ".join(f"{row.molecules}: {row.unlabelled}" for row in fates.itertuples())
        raise InputError(f"{unlabelled} has no structure to train on ({causes}).")
    judge = _judge(benchmark, results)  # before the long part, in case it cannot be had
    generated = workers.call(train_and_sample, request, corpus)

    samples = quality.assess(generated.samples, corpus.known)
    samples.index = pd.Index([f"sample-{number + 1}" for number in samples.index], name="id")
    samples["judged"] = _judged(judge, samples.loc[samples["valid"], ["smiles"]])
    findings = Findings(
        benchmark=benchmark,
        request=request,
        corpus=corpus,
        generated=generated,
        samples=samples.reset_index()[_SAMPLE_COLUMNS],
        head_scores=scoring.score(generated.test, benchmark.test, benchmark.task)[0],
        judge=judge.record,
        folder=folder,
    )
    fill_page(report, findings)
    report.write()
    return findings


def _check_reach(benchmark: Benchmark, ranges: Sequence[tuple[float, float]]) -> None:
    values = benchmark.train.rows["value"]
    for low, high in ranges:
        if high < values.min() or low > values.max():
            raise InputError(
                f"The range {quality.range_name(low, high)} lies outside the training values, "
                f"{values.min():.4g} to {values.max():.4g} {benchmark.task.unit}".rstrip()
                + "."
            )


def _unlabelled_structures(path: Path | None, options: ReadOptions) -> list[str]:
    if path is None:
        return list(catalog.build(configuration()["unlabelled"]))
    return list(read_table(path, options).molecules()["smiles"])


def _judge(benchmark: Benchmark, results: Path) -> FittedRun:
    data = [f"task='{benchmark.task.name}'", f"train='{benchmark.train.name}'"]
    folder = QuotedString(str(results), Quote.single).with_quotes()
    outcome = jobs.run([*data, *configuration()["judge"], f"results={folder}"])
    if outcome.run_id is None:
        raise BenchError(f"The model that judges the samples could not be run. {outcome.reason}")
    return restore(outcome.run_id, results)


def _judged(judge: FittedRun, rows: pd.DataFrame) -> "pd.Series[float]":
    values = judge.model.values(rows)["prediction"]
    if values.isna().any():
        log.warning("The judge has no value for %d of the samples", values.isna().sum())
    return values
