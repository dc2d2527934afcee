"""The network of similar molecules (Conn et al., Figure 3)."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from bench.analysis.study import Study, remembered
from bench.chem.similarity import lower_triangle, packed_fingerprints
from bench.reports.report import Report, legend_above

LINK = 0.5
_TRAIN_LIMIT, _TEST_LIMIT = 3000, 500
_MOST_LINES = 50_000  # a single series links nearly every pair, and more lines only blacken it


def network(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each row's `x`, `y`, `links` and `group`; and the links, between positions `a` and `b`."""
    graph = nx.empty_graph(len(rows))
    for a, similarity in lower_triangle(packed_fingerprints(rows["smiles"])):
        linked = np.flatnonzero(similarity >= LINK).tolist()
        graph.add_weighted_edges_from((a, b, similarity[b]) for b in linked)
    groups = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    # One force-directed layout of it all would push the many small groups into a ring. So each
    # gets its own, in a square whose area follows its size, and the squares are set in rows.
    points, group_of = np.zeros((len(rows), 2)), np.zeros(len(rows), int)
    sides = np.sqrt([len(group) for group in groups]) + 0.2
    width = np.sqrt(1.1 * np.sum(sides**2))
    left = top = row_height = 0.0
    for number, (group, side) in enumerate(zip(groups, sides, strict=True), 1):
        if left + side > width:
            left, top, row_height = 0.0, top - row_height, 0.0
        centre = (left + side / 2, top - side / 2)
        layout = nx.spring_layout(
            graph.subgraph(group), scale=side / 2 - 0.5, center=centre, seed=seed
        )
        points[list(layout)], group_of[group] = list(layout.values()), number
        left, row_height = left + side, max(row_height, side)
    nodes = pd.DataFrame(points, columns=["x", "y"])
    nodes = nodes.assign(links=[count for _, count in graph.degree], group=group_of)
    return nodes, pd.DataFrame(list(graph.edges(data="weight")), columns=["a", "b", "similarity"])


def add_network(report: Report, study: Study) -> None:
    report.section("Similarity network")
    molecules, note = study.sampled(_TRAIN_LIMIT, _TEST_LIMIT)
    # A molecule of nested sets is one node, in the colour of the smallest of them.
    sizes = molecules["set"].map({data.label: len(data.rows) for data in study.sets})
    molecules = molecules.loc[sizes.sort_values(kind="stable").index].drop_duplicates("smiles")
    placed, links = remembered(network, molecules[["smiles"]], study.seed)
    nodes = molecules.reset_index(drop=True).join(placed)
    report.text(
        f"Molecules are linked at a Tanimoto similarity of {LINK} or more. Among {len(nodes):,} "
        f"molecules there are {len(links):,} links; the largest connected group holds "
        f"{(nodes['group'] == 1).sum():,}, and {(nodes['links'] == 0).sum():,} stand alone. {note} "
        "A sample has fewer links than the whole."
    )
    caption = (
        "Connected groups, largest first, each in a force-directed layout. A point grows with "
        "its number of links."
    )
    ends = (
        links.nlargest(_MOST_LINES, "similarity")[["a", "b"]] if len(links) else links[["a", "b"]]
    )
    with report.figure("network", caption, nodes, height=5.4) as axes:
        lines = nodes[["x", "y"]].to_numpy()[ends.to_numpy(int)]
        axes.add_collection(LineCollection(list(lines), colors="#ccc", linewidths=0.3, zorder=0))
        unit = np.clip(8000 / len(nodes), 1, 30)
        for place, data in enumerate(study.sets):
            part = nodes[nodes["set"] == data.label]
            emphasis = 1 if place < len(study.trains) else 2.5
            size = emphasis * unit * (1 + np.minimum(part["links"], 30) / 10)
            axes.scatter(
                part["x"], part["y"], size, label=data.label, linewidths=0, **study.look(data.label)
            )
        axes.set_axis_off()
        axes.margins(0.02)
        legend_above(axes)
    named = {end: nodes["id"].to_numpy()[links[end].to_numpy(int)] for end in "ab"}
    strongest = links.assign(**named).sort_values("similarity", ascending=False, kind="stable")
    report.table("links", "The links, by id, strongest first.", strongest, shown=5)
