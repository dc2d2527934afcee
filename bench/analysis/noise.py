"""The noise in the labels, from repeated measurements of one molecule."""

import numpy as np
import pandas as pd

from bench import catalog
from bench.analysis.similarity import draw_exceedance
from bench.analysis.study import Study, with_unit
from bench.reports.report import Report, legend_above
from bench.scoring import bootstrap_counts

FEWEST_MOLECULES = 10  # with fewer pairs, an SD can be wrong by a factor of two


def spreads(replicates: pd.DataFrame) -> pd.DataFrame:
    """`measurements`, `mean` and `sd` of each molecule that was measured more than once."""
    table = replicates.groupby("id")["value"].agg(measurements="size", mean="mean", sd="std")
    return table[table["measurements"] > 1]


def pooled_sd(spread: pd.DataFrame) -> tuple[float, float, float]:
    """The SD of one measurement, and its 95% interval by bootstrap over molecules."""
    freedom = spread["measurements"].to_numpy() - 1.0
    squares = freedom * spread["sd"].to_numpy() ** 2
    draws = [(counts @ squares) / (counts @ freedom) for counts in bootstrap_counts(len(spread))]
    low, high = np.sqrt(np.percentile(np.concatenate(draws), [2.5, 97.5]))
    return float(np.sqrt(squares.sum() / freedom.sum())), low, high


def _estimate(label: str, basis: str, sd: pd.Series, *pooled: float) -> dict[str, object]:
    figures = dict(zip(("pooled SD", "low", "high"), pooled, strict=False))
    return {"set": label, "from": basis, "molecules": len(sd), "median SD": sd.median(), **figures}


def add_noise(report: Report, study: Study) -> None:
    report.section("Noise in the labels")
    task, estimates = study.task, []
    drawn: dict[str, pd.Series] = {}
    for train, config in zip(study.trains, study.train_configs, strict=True):
        if not config.get("replicates"):
            continue
        replicates = catalog.build(config["replicates"])
        for basis, rows in _readings(replicates).items():
            if len(spread := spreads(rows)) >= FEWEST_MOLECULES:
                estimates.append(_estimate(train.label, basis, spread["sd"], *pooled_sd(spread)))
                drawn.setdefault(train.label, spread["sd"])
    for test in study.tests:
        if "sd" in test.rows and len(sd := test.rows["sd"].dropna()) >= FEWEST_MOLECULES:
            estimates.append(_estimate(test.label, "each label's SD", sd, np.sqrt(np.mean(sd**2))))
            drawn[test.label] = sd
    if not estimates:
        report.not_applicable(
            f"no repeated measurements of {FEWEST_MOLECULES} or more molecules are in these sets"
        )
    else:
        caption = (
            f"{with_unit('The SD of one measurement', task)}; low and high bound its "
            "95% interval. No model's RMSE against single measurements can be expected to fall "
            "below it. Sources copy from one another, which hides noise; so where a molecule has "
            "equal values, a second estimate counts them once."
        )
        report.table("noise", caption, pd.DataFrame(estimates), 99)
        _draw(report, study, drawn)
    if task.noise_floor:
        floor = " to ".join(f"{bound:g}" for bound in dict.fromkeys(task.noise_floor))
        report.text(f"The published estimate for {task.title} is {floor} {task.unit}.")


def _readings(replicates: pd.DataFrame) -> dict[str, pd.DataFrame]:
    distinct = replicates.drop_duplicates(["id", "value"])
    second = {"distinct values": distinct} if len(distinct) < len(replicates) else {}
    return {"replicates": replicates, **second}


def _draw(report: Report, study: Study, drawn: dict[str, pd.Series]) -> None:
    table = pd.concat(drawn, names=["set", "id"]).reset_index()
    caption = "How many molecules' replicates spread at least this far."
    with report.figure("replicates", caption, table) as axes:
        draw_exceedance(axes, study, table, "sd")
        legend_above(axes)
        axes.set(xlabel=with_unit("SD of a molecule's measurements", study.task), xlim=(0, None))
