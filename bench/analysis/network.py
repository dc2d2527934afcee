"""The network of similar molecules (Conn et al., Figure 3)."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from scipy.spatial.distance import cdist

from bench.analysis.study import Study, remembered
from bench.chem.similarity import lower_triangle, packed_fingerprints
from bench.features import Array
from bench.reports.report import Report, legend_above

LINK = 0.5
_TRAIN_LIMIT, _TEST_LIMIT = 3000, 500
_SPOTS = 64
_MOST_LINES = 50_000  # a single series links nearly every pair, and more lines only blacken it


def _scattered(radii: Array, seed: int) -> Array:
    """Centres for discs, each at the innermost of some random spots where it touches no other."""
    rng, centres = np.random.default_rng(seed), np.zeros((len(radii), 2))
    reach = np.sqrt(np.sum(radii**2))
    for at in range(1, len(radii)):
        while True:
            spots = rng.uniform(-reach, reach, (_SPOTS, 2))
            free = spots[(cdist(spots, centres[:at]) >= radii[:at] + radii[at]).all(axis=1)]
            if len(free := free[np.hypot(*free.T) <= reach]):
                break
            reach *= 1.01
        centres[at] = free[np.hypot(*free.T).argmin()]
    return centres


def network(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each row's `x`, `y`, `links` and `group`; and the links, between positions `a` and `b`."""
    graph = nx.empty_graph(len(rows))
    for a, similarity in lower_triangle(packed_fingerprints(rows["smiles"])):
        linked = np.flatnonzero(similarity >= LINK).tolist()
        graph.add_weighted_edges_from((a, b, similarity[b]) for b in linked)
    groups = sorted(map(sorted, nx.connected_components(graph)), key=len, reverse=True)
    # One force-directed layout of it all would push the many small groups into a ring. So each
    # gets its own, in a disc whose area follows its size.
    points, group_of = np.zeros((len(rows), 2)), np.zeros(len(rows), int)
    radii = 0.55 * np.sqrt([len(group) for group in groups])
    discs = zip(groups, _scattered(radii, seed), radii, strict=True)
    for number, (group, centre, radius) in enumerate(discs, 1):
        layout = nx.spring_layout(graph.subgraph(group), seed=seed)
        placed = np.array(list(layout.values()))
        reach = np.hypot(*placed.T).max() or 1
        points[list(layout)], group_of[group] = centre + placed * (radius - 0.45) / reach, number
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
        "Each connected group has a force-directed layout, and the largest is in the middle. The "
        "gaps between groups mean nothing. A point grows with its number of links."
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
        axes.set_aspect("equal")
        axes.margins(0.02)
        legend_above(axes)
    named = {end: nodes["id"].to_numpy()[links[end].to_numpy(int)] for end in "ab"}
    strongest = links.assign(**named).sort_values("similarity", ascending=False, kind="stable")
    report.table("links", "The links, by id, strongest first.", strongest, shown=5)
