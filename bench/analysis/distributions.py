"""The target, molecular weight and rotatable bonds of each set (Conn et al., Figure 1b)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter
from rdkit.Chem import Descriptors, rdMolDescriptors
from scipy.stats import gaussian_kde

from bench.analysis.study import Study, axis_label, remembered
from bench.chem.parse import parse_smiles
from bench.dataset import Dataset
from bench.reports.report import Report
from bench.reports.scale import Scale


def size_and_flexibility(rows: pd.DataFrame) -> pd.DataFrame:
    values = [
        (round(Descriptors.MolWt(mol), 2), rdMolDescriptors.CalcNumRotatableBonds(mol))
        for mol in map(parse_smiles, rows["smiles"])
    ]
    return pd.DataFrame(values, rows.index, ["weight", "rotatable_bonds"])


def _measurements(data: Dataset, scale: Scale) -> pd.DataFrame:
    """With `value` in the unit that the set's owner gave."""
    value = 10**scale.measured if scale.log else scale.measured
    rows = data.rows[["smiles"]].assign(value=value, relation=list(scale.relations), set=data.label)
    return rows.join(remembered(size_and_flexibility, data.rows[["smiles"]]))


def _draw_violin(
    axes: Axes, place: int, values: pd.Series, colour: str, width: float | None
) -> None:
    scale = axes.xaxis.get_transform()
    if values.nunique() > 1:
        placed = scale.transform(values.to_numpy(float))
        grid = np.linspace(placed.min(), placed.max(), 200)
        density = gaussian_kde(placed, width and width / placed.std())(grid)
        half, across = 0.43 * density / density.max(), scale.inverted().transform(grid)
        axes.fill_between(across, place - half, place + half, color=colour, alpha=0.7)
    low, median, high = values.quantile([0.25, 0.5, 0.75])
    axes.plot([low, high], [place, place], color="black", linewidth=3)
    axes.plot(median, place, "o", color="white", markeredgecolor="black")


def add_distributions(report: Report, study: Study) -> None:
    report.section("Distributions")
    scales = [Scale(data.rows, study.task) for data in study.sets]
    molecules = pd.concat(map(_measurements, study.sets, scales)).reset_index(names="id")
    is_bound, by_set = molecules["relation"] != "=", molecules.groupby("set", sort=False)
    exact = molecules["value"].mask(is_bound).groupby(molecules["set"], sort=False)
    summary = exact.agg(
        molecules="size", mean="mean", SD="std", lowest="min", median="median", highest="max"
    )
    if is_bound.any():
        summary.insert(1, "bounds", is_bound.groupby(molecules["set"]).sum())
    summary[["median weight", "median rotatable bonds"]] = by_set[
        ["weight", "rotatable_bonds"]
    ].median()
    measured = axis_label(study.task.model_copy(update={"unit": scales[0].unit}))
    aside = " Bounds are counted, and left out of the values' statistics." * bool(is_bound.any())
    report.table("sets", f"{measured} in each set.{aside}", summary.reset_index())
    titles = {
        "value": measured,
        "weight": "Molecular weight (g/mol)",
        "rotatable_bonds": "Rotatable bonds",
    }
    for column, title in titles.items():
        caption = f"{title}. The bar spans the middle half, and the dot is the median."
        if column == "value" and aside:
            caption += " An arrowhead is a bound, and points to the true value."
        data = molecules if column == "value" else "value"
        with report.figure(column, caption, data, height=1.0 + 0.55 * len(scales)) as axes:
            if column == "value" and scales[0].log:
                axes.set_xscale("log")
                axes.xaxis.set_major_formatter("{x:g}")
                axes.xaxis.set_minor_formatter(LogFormatter())
            # Whole numbers need a kernel of about half a step, or they show as ripples.
            width = 0.5 if column == "rotatable_bonds" else None
            for place, (label, rows) in enumerate(by_set):
                bounds = rows[is_bound[rows.index] & (column == "value")]
                values = rows[column].drop(bounds.index)
                _draw_violin(axes, place, values, study.look(label)["color"], width)
                for sign, limits in bounds.groupby("relation")["value"]:
                    axes.plot(limits, [place] * len(limits), sign, color="black", fillstyle="none")
            axes.set_yticks(range(len(summary)), list(summary.index))
            axes.set(xlabel=title, ylim=(len(summary) - 0.4, -0.6))
