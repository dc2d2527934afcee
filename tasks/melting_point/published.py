"""The splits, clusters and classes that Sivaraman et al. published with their data."""

import json

import pandas as pd

from bench.data.download import fetch

from ..caching import curated
from . import sources


@curated
def butina_ids(name: str, part: str) -> list[str]:
    """The ids of `train` or `test`, as listed: one molecule of Butina 0.6 stands twice."""
    split = json.loads(fetch(sources.BUTINA_SPLITS[name]).read_bytes())
    return [sources.id_of(file_name) for file_name in split["global"][part]]


def ward_clusters() -> pd.Series:
    """Cluster numbers 1-7 by id, as listed: three molecules stand twice, and three not at all."""
    clusters = json.loads(fetch(sources.WARD_CLUSTERS).read_bytes())["clusters"]
    listed = [
        (sources.id_of(name), int(number)) for number in clusters for name in clusters[number]
    ]
    return pd.DataFrame(listed, columns=["id", "cluster"]).set_index("id")["cluster"]


def classyfire() -> pd.DataFrame:
    """`cluster`, `category` and `percentage`, for the larger classes of each Ward cluster."""
    return pd.read_csv(fetch(sources.CLASSYFIRE)).rename(columns={"cluster_index": "cluster"})
