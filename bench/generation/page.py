"""The report of a generation."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from bench.generation.findings import Findings
from bench.generation.quality import range_name, synthetic_accessibility
from bench.reports.drawing import Drawing
from bench.reports.report import COLOURS, GREY, Report

_DRAWN = 12
_REFERENCE_MOLECULES = 1000
_BINS = 40
_HEADINGS = {
    "low": "from",
    "high": "to",
    "drawn": "drawn",
    "valid": "valid %",
    "unique": "unique %",
    "new": "new %",
    "unique_and_new": "unique and new %",
    "sa_median": "median SA",
    "judged_mean": "judged mean",
    "judged_sd": "judged SD",
    "judged_in_range": "judged in range %",
}


def fill_page(report: Report, findings: Findings) -> None:
    task = findings.benchmark.task
    axis = f"{task.quantity} ({task.unit})" if task.unit else task.quantity
    by_range = {range_name(*ends): rows for ends, rows in findings.samples.groupby(["low", "high"])}
    for line in findings.headlines():
        report.text(line)
    _samples(report, findings, by_range)
    _distributions(report, findings, by_range, axis)
    _latent_space(report, findings, by_range, axis)
    _training(report, findings)


def _samples(report: Report, findings: Findings, by_range: dict[str, pd.DataFrame]) -> None:
    report.section("Samples")
    report.text(
        "Shares are of all samples as drawn. A new compound is, in no form, among the task's "
        "molecules or the unlabelled ones. SELFIES makes nearly every string a valid structure, "
        "so valid does not mean stable or possible to make. The judge is a separate model, fitted "
        "on the same training set. It chooses no sample, and its values are predictions."
    )
    summary = findings.summary[list(_HEADINGS)].rename(columns=_HEADINGS)
    report.table("summary", "The samples of each range.", summary)
    for name, rows in by_range.items():
        drawings = [
            Drawing(row.smiles, f"{row.id}: judged {row.judged:.3g}, SA {row.sa_score:.1f}")
            for row in rows[rows["valid"]].head(_DRAWN).itertuples()
        ]
        caption = f"The first valid samples aimed at {name}, unselected."
        report.molecules(caption, drawings, ("samples", findings.samples))


def _distributions(
    report: Report, findings: Findings, by_range: dict[str, pd.DataFrame], axis: str
) -> None:
    labelled = findings.corpus.labelled
    real = labelled.sample(min(len(labelled), _REFERENCE_MOLECULES), random_state=0)
    real_scores = real["smiles"].map(synthetic_accessibility)
    panels = {
        "judged": (
            "The judge's values, beside the measured training values. Bands are the ranges.",
            labelled["value"],
            axis,
        ),
        "sa_score": (
            "Synthetic accessibility, from 1 (easy) to 10. The median of "
            f"{len(real):,} training molecules is {real_scores.median():.2f}.",
            real_scores,
            "SA score",
        ),
    }
    for column, (caption, reference, label) in panels.items():
        shown = [*reference, *findings.samples[column].dropna()]
        bins = np.histogram_bin_edges(shown, _BINS).tolist()
        with report.figure(column, caption, "samples") as axes:
            axes.hist(reference, bins, density=True, color=GREY, alpha=0.5, label="training")
            for (name, rows), colour in zip(by_range.items(), cycle(COLOURS)):
                if len(values := rows[column].dropna()):
                    axes.hist(values, bins, density=True, histtype="step", color=colour, label=name)
                if column == "judged":
                    axes.axvspan(*rows[["low", "high"]].iloc[0], color=colour, alpha=0.1, lw=0)
            axes.set(xlabel=label, ylabel="density")
            axes.legend()


def _latent_space(
    report: Report, findings: Findings, by_range: dict[str, pd.DataFrame], axis: str
) -> None:
    report.section("Latent space")
    test = findings.benchmark.test.rows[["smiles", "value"]].join(findings.generated.test)
    test = test.sample(frac=1, random_state=0).reset_index(names="id")  # no source lies on top
    plane = {"xlabel": "first principal component", "ylabel": "second principal component"}
    dots: dict[str, Any] = {"s": float(np.clip(10_000 / len(test), 3, 25)), "linewidths": 0}
    with report.figure("latent", "The test molecules, by measured value.", test) as axes:
        low, high = test["value"].quantile([0.01, 0.99])
        points = axes.scatter(
            test["pc1"], test["pc2"], c=test["value"], vmin=low, vmax=high, **dots
        )
        axes.figure.colorbar(points, label=axis, extend="both")
        axes.set(**plane)
    with report.figure(
        "aimed", "The vectors that the samples were decoded from.", "samples"
    ) as axes:
        axes.scatter(test["pc1"], test["pc2"], color=GREY, alpha=0.5, label="test", **dots)
        for (name, rows), colour in zip(by_range.items(), cycle(COLOURS)):
            axes.scatter(rows["pc1"], rows["pc2"], s=5, linewidths=0, color=colour, label=name)
        axes.set(**plane)
        axes.legend(markerscale=2)
    with report.figure("head", "The property head on the test molecules.", "latent") as axes:
        axes.scatter(test["value"], test["prediction"], alpha=0.5, **dots)
        axes.axline((test["value"].mean(),) * 2, slope=1, color=GREY)
        axes.set(xlabel=f"measured: {axis}", ylabel="predicted")
    if unwritten := int((findings.corpus.test["symbols"].map(len) == 0).sum()):
        report.text(f"SELFIES cannot write {unwritten} test molecules. They get the training mean.")


def _training(report: Report, findings: Findings) -> None:
    report.section("Training")
    generated, request = findings.generated, findings.request
    history = generated.history
    with report.figure("history", "Loss terms on the validation molecules.", history) as axes:
        for column, label in (("reconstruction", "reconstruction"), ("kl", "KL divergence")):
            axes.plot(history["epoch"], history[column], marker=".", label=label)
        axes.set(xlabel="epoch", ylabel="nats per molecule", ylim=(0, None))
        axes.legend()
    with report.figure("mae", "The head's error on the validation molecules.", "history") as axes:
        axes.plot(history["epoch"], history["mae"], marker=".")
        axes.set(xlabel="epoch", ylabel=f"MAE {findings.benchmark.task.unit}")
    report.table("corpus", "What became of the molecules offered.", findings.corpus.counts)
    if generated.trials is not None:
        trials = generated.trials.sort_values("validation_loss")
        report.table("trials", "The search for sizes, best first.", trials)
    chosen = generated.settings.model_dump() | request.model_dump(include={"temperature", "seed"})
    table = pd.DataFrame({"setting": list(chosen), "value": [str(v) for v in chosen.values()]})
    report.table("settings", "Settings.", table, shown=len(table))
