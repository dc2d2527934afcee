"""Murcko scaffolds, counted and shared."""

import pandas as pd

from bench.analysis.study import Study, remembered
from bench.clustering.scaffolds import scaffolds
from bench.reports.drawing import Drawing
from bench.reports.report import Report

_DRAWN = 10


def scaffold_counts(rows: pd.DataFrame) -> pd.Series:
    """How many molecules have each scaffold. Those without a ring have none."""
    return pd.Series(scaffolds(rows["smiles"])).value_counts().drop("", errors="ignore")


def add_scaffolds(report: Report, study: Study) -> None:
    report.section("Murcko scaffolds")
    counts = {d.label: remembered(scaffold_counts, d.rows[["smiles"]]) for d in study.sets}
    table = pd.DataFrame(counts).fillna(0).astype(int)
    if table.empty:
        return report.not_applicable("no molecule has a ring")
    sizes = pd.Series({data.label: len(data.rows) for data in study.sets})
    summary = {
        "scaffolds": (table > 0).sum(),
        "seen once": (table == 1).sum(),
        "% of molecules without a ring": 100 * (1 - table.sum() / sizes),
    }
    report.table(
        "scaffold-counts",
        "A scaffold is a molecule's rings and the chains that join them. Every molecule is used.",
        pd.DataFrame(summary).reset_index(names="set"),
    )
    shared = [
        {
            "test set": test.label,
            "training set": train.label,
            "scaffolds shared": (table[[test.label, train.label]] > 0).all(axis=1).sum(),
            "% of test molecules on one": (
                100 * table.loc[table[train.label] > 0, test.label].sum() / len(test.rows)
            ),
        }
        for test in study.tests
        for train in study.trains
    ]
    report.table("scaffolds-shared", "Scaffolds on both sides.", pd.DataFrame(shared), 99)
    table = table.sort_index().sort_values(list(table.columns), ascending=False)
    drawings = [
        Drawing(scaffold, "; ".join(f"{label}: {count:,}" for label, count in row.items()))
        for scaffold, row in table.head(_DRAWN).iterrows()
    ]
    caption = (
        f"The commonest scaffolds of {study.trains[0].label}, with their molecules in each set."
    )
    report.molecules(
        caption, drawings, ("scaffolds", table.rename_axis("scaffold smiles").reset_index())
    )
