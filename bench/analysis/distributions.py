"""The target, molecular weight and rotatable bonds of each set (Conn et al., Figure 1b)."""

import numpy as np
import pandas as pd
from rdkit.Chem import Descriptors, rdMolDescriptors
from scipy.stats import gaussian_kde

from bench.analysis.study import Study, axis_label, remembered
from bench.chem.parse import parse_smiles
from bench.reports.report import Report


def size_and_flexibility(rows: pd.DataFrame) -> pd.DataFrame:
    values = [
        (round(Descriptors.MolWt(mol), 2), rdMolDescriptors.CalcNumRotatableBonds(mol))
        for mol in map(parse_smiles, rows["smiles"])
    ]
    return pd.DataFrame(values, rows.index, ["weight", "rotatable_bonds"])


def add_distributions(report: Report, study: Study) -> None:
    report.section("Distributions")
    parts = [
        data.rows[["smiles", "value"]]
        .assign(set=data.label)
        .join(remembered(size_and_flexibility, data.rows[["smiles"]]))
        for data in study.sets
    ]
    molecules = pd.concat(parts).reset_index(names="id")
    by_set = molecules.groupby("set", sort=False)
    summary = by_set["value"].agg(
        molecules="size", mean="mean", SD="std", lowest="min", median="median", highest="max"
    )
    summary[["median weight", "median rotatable bonds"]] = by_set[
        ["weight", "rotatable_bonds"]
    ].median()
    report.table("sets", f"{axis_label(study.task)} in each set.", summary.reset_index())
    titles = {
        "value": axis_label(study.task),
        "weight": "Molecular weight (g/mol)",
        "rotatable_bonds": "Rotatable bonds",
    }
    for column, title in titles.items():
        caption = f"{title}. The bar spans the middle half, and the dot is the median."
        data = molecules if column == "value" else "value"
        with report.figure(column, caption, data, height=1.0 + 0.55 * len(parts)) as axes:
            for place, (label, values) in enumerate(by_set[column]):
                if values.nunique() > 1:
                    # Whole numbers need a kernel of about half a step, or they show as ripples.
                    width = 0.5 / values.std() if column == "rotatable_bonds" else None
                    grid = np.linspace(values.min(), values.max(), 200)
                    density = gaussian_kde(values, width)(grid)
                    half = 0.43 * density / density.max()
                    colour = study.look(label)["color"]
                    axes.fill_between(grid, place - half, place + half, color=colour, alpha=0.7)
                low, median, high = np.percentile(values, [25, 50, 75])
                axes.plot([low, high], [place, place], color="black", linewidth=3)
                axes.plot(median, place, "o", color="white", markeredgecolor="black")
            axes.set_yticks(range(len(summary)), list(summary.index))
            axes.set(xlabel=title, ylim=(len(summary) - 0.4, -0.6))
