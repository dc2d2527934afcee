"""Ward clusters and their chemical classes (Sivaraman et al., Table 2 and Figure 3)."""

import textwrap

import numpy as np
import pandas as pd

from bench import catalog
from bench.analysis.classes import classify
from bench.analysis.cluster_statistics import FEWEST_FOR_FOREST, describe_clusters, forest_errors
from bench.analysis.study import Study, remembered, with_unit
from bench.analysis.ward import clustered
from bench.reports.report import COLOURS, Report, legend_above

_SMALLEST_CLASS = 5  # percent of some cluster, as in the paper
_OURS, _THEIRS = "our rules (%)", "ClassyFire (%)"


def add_clusters(report: Report, study: Study) -> None:
    report.section("Ward clusters")
    train = study.trains[0]
    rows = clustered(train.rows, study.seed)
    if rows["cluster"].nunique() < 2:
        return report.not_applicable(f"{len(rows)} training molecules are too few to cluster")
    part = "all" if len(rows) == len(train.rows) else f"a seeded sample of {len(rows):,} of the"
    report.text(
        f"Ward's method on the Tanimoto distances of Morgan fingerprints (radius 2, 1,024 bits), "
        f"for {part} {len(train.rows):,} molecules of {train.label}. In each cluster, a random "
        "forest of 100 trees on RDKit's descriptors is fitted to 70% of the compounds and scored "
        "on the others."
    )
    if "source" not in rows:
        report.text("These rows name no sources, so there are no shares by source.")
    _add_tables(report, study, "ward", rows)


def add_published_clusters(report: Report, study: Study) -> None:
    published = study.task_config.get("published")
    if not published:
        return
    report.section("Published clusters")
    rows = published_rows(published)
    report.text(
        f"The same for the clusters of {published['credit']}, as they list them: {len(rows):,} "
        f"entries, of which {rows.index.duplicated().sum()} repeat a molecule. They cover the "
        "whole collection, test molecules too, so these forests are no entries on the leaderboard."
    )
    shares = _add_tables(report, study, "published", rows, published["forest_mae"])
    theirs = catalog.build(published["classes"]).set_index(["cluster", "category"])["percentage"]
    both = pd.DataFrame({_THEIRS: theirs, _OURS: shares.stack().reindex(theirs.index).fillna(0)})
    both = both.rename_axis(["cluster", "class"]).reset_index()
    caption = (
        f"Our rules beside the ClassyFire shares of {published['credit']}, who give only classes "
        f"of {_SMALLEST_CLASS}% or more. The two differ by "
        f"{(both[_OURS] - both[_THEIRS]).abs().mean():.1f} points on average."
    )
    with report.figure("classyfire", caption, both, height=1.2 + 0.24 * len(both)) as axes:
        places = np.arange(len(both))
        axes.barh(places - 0.2, both[_THEIRS], 0.4, label="ClassyFire")
        axes.barh(places + 0.2, both[_OURS], 0.4, label="Our rules")
        labels = both["cluster"].astype(str) + ": " + both["class"].map(_shortened)
        axes.set_yticks(places, list(labels), fontsize=8)
        axes.set(xlabel="Share of the cluster (%)", ylim=(len(both) - 0.4, -0.6))
        legend_above(axes)


def published_rows(published: catalog.Config) -> pd.DataFrame:
    """A row for each entry of the published lists, with its `cluster`."""
    clusters: pd.Series = catalog.build(published["clusters"])
    rows: pd.DataFrame = catalog.build(published["rows"])
    return rows.loc[clusters.index].assign(cluster=clusters.to_numpy())


def _shortened(name: str) -> str:
    return textwrap.shorten(name, 36, placeholder="…")


def _add_tables(
    report: Report, study: Study, name: str, rows: pd.DataFrame, printed: list[float] | None = None
) -> pd.DataFrame:
    """Returns the percentage of each cluster in each class."""
    errors = remembered(forest_errors, rows[["smiles", "value", "cluster"]], study.seed)
    described = describe_clusters(rows)
    table = described.iloc[:, :5].join(errors)
    if printed:
        table["published MAE"] = printed
    table = table.join(described.iloc[:, 5:])
    caption = (
        f"The {study.task.quantity} in each cluster. Low and high bound the MAE's 95% interval. "
        f"A cluster of under {FEWEST_FOR_FOREST} compounds gets no forest."
    )
    report.table(f"{name}-clusters", caption, table.reset_index())
    if len(errors):
        _draw_errors(report, study, name, table.loc[errors.index])
    members = rows[["smiles", "cluster"]].assign(
        **{"class": remembered(classify, rows[["smiles"]]).to_numpy()}
    )
    members = members.reset_index(names="id")
    shares = 100 * pd.crosstab(members["cluster"], members["class"], normalize="index")
    _draw_classes(report, name, shares)
    report.table(f"{name}-members", "Each molecule's cluster and class.", members, shown=0)
    return shares


def _draw_errors(report: Report, study: Study, name: str, table: pd.DataFrame) -> None:
    caption = (
        "The forest's error in each cluster, with its 95% interval, against the values' spread."
    )
    with report.figure(f"{name}-errors", caption, f"{name}-clusters") as axes:
        axes.vlines(table["SD"], table["MAE low"], table["MAE high"], color=COLOURS[0])
        axes.scatter(table["SD"], table["forest MAE"])
        for cluster, row in table.iterrows():
            point = (row["SD"], row["forest MAE"])
            closest = min(table["SD"].drop(cluster) - row["SD"], key=abs, default=0)
            aside = (-11 if closest > 0 else 5, 3)  # away from the closest neighbour
            axes.annotate(str(cluster), point, xytext=aside, textcoords="offset points")
        axes.set_xlabel(with_unit("SD of the cluster's values", study.task))
        axes.set_ylabel(with_unit("Forest's MAE", study.task))
        axes.margins(0.1)


def _draw_classes(report: Report, name: str, shares: pd.DataFrame) -> None:
    shares = shares[shares.sum().sort_values(ascending=False, kind="stable").index]
    large = shares.max() >= _SMALLEST_CLASS
    shown = (
        shares.loc[:, large].assign(**{"All smaller classes": shares.loc[:, ~large].sum(axis=1)}).T
    )
    caption = (
        "The percentage of each cluster in each chemical class. The classes come from our own "
        "substructure rules, which run offline. They borrow names from ClassyFire, but are not it."
    )
    height = 0.8 + 0.24 * len(shown)
    with report.figure(f"{name}-classes", caption, shares.T.reset_index(), height) as axes:
        axes.imshow(shown, cmap="Blues", vmin=0, vmax=70, aspect="auto")
        for (row, column), share in np.ndenumerate(shown.to_numpy()):
            if share >= 0.5:
                ink = "white" if share > 40 else "black"
                axes.text(column, row, f"{share:.0f}", ha="center", va="center", color=ink, size=8)
        axes.set_yticks(range(len(shown)), [_shortened(text) for text in shown.index], fontsize=8)
        axes.set_xticks(range(len(shares)), list(shares.index))
        axes.set(xlabel="Cluster")
