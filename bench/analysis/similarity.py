"""How like the test molecules each other set is (Conn et al., Figures 2 and S2)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from bench.analysis.network import LINK
from bench.analysis.study import Study
from bench.chem.similarity import nearest, packed_fingerprints, tanimoto
from bench.reports.report import Report, legend_above

_LIMIT = 3000
_EDGES = np.arange(51) / 50


def add_similarity(report: Report, study: Study) -> None:
    report.section("Similarity between sets")
    molecules, note = study.sampled(_LIMIT, _LIMIT)
    report.text(
        f"Tanimoto similarity of Morgan fingerprints (radius 2, 2,048 bits). {note} "
        "Nearest neighbours are always sought in the whole of the other set."
    )
    whole = {data.label: packed_fingerprints(data.rows["smiles"]) for data in study.sets}
    ids = {data.label: data.rows.index for data in study.sets}
    samples = dict(list(molecules.groupby("set")))
    sampled = {
        label: whole[label][ids[label].get_indexer(rows["id"])] for label, rows in samples.items()
    }
    summary = []
    for number, test in enumerate((data.label for data in study.tests), 1):
        histograms = pd.DataFrame({"from": _EDGES[:-1], "to": _EDGES[1:]})
        neighbours = []
        for other in (label for label in whole if label != test):
            pairs = tanimoto(sampled[test], sampled[other])
            histograms[other] = 100 * np.histogram(pairs, _EDGES)[0] / pairs.size
            best, position = nearest(sampled[test], whole[other])
            neighbours.append(
                samples[test].assign(set=other, nearest=ids[other][position], similarity=best)
            )
            summary.append(
                {
                    "test set": test,
                    "against": other,
                    "median of all pairs": np.median(pairs),
                    "median of nearest": np.median(best),
                    f"% with a neighbour at {LINK} or more": 100 * np.mean(best >= LINK),
                }
            )
        _draw(report, study, number, histograms, pd.concat(neighbours))
    report.table("similarity", "Each test set against each other set.", pd.DataFrame(summary), 99)


def _draw(
    report: Report, study: Study, number: int, histograms: pd.DataFrame, neighbours: pd.DataFrame
) -> None:
    test = study.tests[number - 1].label
    caption = f"{test}: the similarity of every pair with a molecule of another set."
    with report.figure(f"pairs-{number}", caption, histograms, height=3.4) as axes:
        for label, shares in histograms.iloc[:, 2:].items():
            axes.stairs(shares, _EDGES, label=label, color=study.look(label)["color"], linewidth=2)
        axes.set(xlabel="Tanimoto similarity", ylabel="Share of pairs (%)", xlim=(0, 1))
        legend_above(axes, f"{test} against")
    caption = f"{test}: how many molecules have a neighbour at least this similar in another set."
    with report.figure(f"nearest-{number}", caption, neighbours, height=3.4) as axes:
        draw_exceedance(axes, study, neighbours, "similarity")
        axes.set(xlabel="Similarity of the nearest neighbour", xlim=(0, 1.01))
        legend_above(axes, f"{test} against")


def draw_exceedance(axes: Axes, study: Study, table: pd.DataFrame, column: str) -> None:
    """For each `set`, the share of its rows whose `column` is at least so large."""
    for label, values in table.groupby("set", sort=False)[column]:
        colour = study.look(label)["color"]
        axes.ecdf(values, complementary=True, label=label, color=colour, linewidth=2)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.0f}")
    axes.set(ylabel="Share of molecules (%)")
