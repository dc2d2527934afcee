"""The Ward clusters of a training set, numbered alike on every page that shows them."""

import pandas as pd

from bench.analysis.study import remembered, sample
from bench.clustering.ward import ward_labels

CLUSTERS = 7
_LIMIT = 10_000  # time and memory grow with the square
_FEWEST_IN_AVERAGE_CLUSTER = 10


def ward_numbers(rows: pd.DataFrame) -> pd.Series:
    count = max(1, min(CLUSTERS, len(rows) // _FEWEST_IN_AVERAGE_CLUSTER))
    return pd.Series(ward_labels(rows["smiles"], count) + 1, rows.index)


def clustered(rows: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The rows, or a sample of many, with `cluster` from 1, largest first."""
    rows = sample(rows, _LIMIT, seed)
    return rows.assign(cluster=remembered(ward_numbers, rows[["smiles"]]))
