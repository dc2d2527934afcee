"""Choosing a test set. Each split gives True for a test molecule, and never sees a label.

The forms of one compound (stereoisomers, tautomers, salts) stay on one side, and the order of
the rows makes no difference.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from bench.chem.identity import loose_keys
from bench.clustering.butina import butina_labels
from bench.clustering.scaffolds import scaffolds


def _shuffled_sizes(groups: pd.Series, seed: int) -> "pd.Series[int]":
    sizes = groups.value_counts().sort_index()
    return sizes.iloc[np.random.default_rng(seed).permutation(len(sizes))]


def _fill(groups: pd.Series, sizes: "pd.Series[int]", wanted: float) -> "pd.Series[bool]":
    """Take each group in turn, if that brings the test set nearer to the size wanted."""
    taken = []
    for group, size in sizes.items():
        if size / 2 < wanted:
            taken.append(group)
            wanted -= size
    return groups.isin(taken)


def random_split(smiles: "pd.Series[str]", fraction: float, seed: int) -> "pd.Series[bool]":
    compounds = loose_keys(smiles)
    return _fill(compounds, _shuffled_sizes(compounds, seed), fraction * len(smiles))


def _linked(first: pd.Series, second: pd.Series) -> pd.Series:
    """Groups in which rows that share either label stay together."""
    a, b = (pd.factorize(labels, sort=True)[0] for labels in (first, second))
    links = sparse.coo_array((np.ones(len(a)), (a, len(a) + b)), shape=(2 * len(a),) * 2)
    return pd.Series(connected_components(links, directed=False)[1][a], first.index)


def scaffold_split(smiles: "pd.Series[str]", fraction: float, seed: int) -> "pd.Series[bool]":
    """No Bemis-Murcko scaffold is on both sides. Molecules without a ring count as one scaffold."""
    groups = _linked(loose_keys(smiles), pd.Series(scaffolds(smiles), smiles.index))
    sizes, wanted = _shuffled_sizes(groups, seed), fraction * len(smiles)
    # Last in line: a series that would make up most of the test set by itself.
    return _fill(groups, sizes.iloc[np.argsort(sizes > wanted / 2, kind="stable")], wanted)


def butina_split(
    smiles: "pd.Series[str]", fraction: float, seed: int, cutoff: float = 0.6
) -> "pd.Series[bool]":
    """Each Butina cluster gives its share. What rounding leaves over passes to the next cluster,
    so that small clusters are sampled too, and none is dropped.
    """
    ordered = smiles.sort_values()
    compounds = loose_keys(smiles)
    clusters = pd.Series(butina_labels(ordered, cutoff), ordered.index).groupby(compounds).min()
    sizes = _shuffled_sizes(compounds, seed)
    taken, owed = [], 0.0
    for compound, size in sizes.iloc[np.argsort(clusters[sizes.index], kind="stable")].items():
        owed += fraction * size
        if size / 2 < owed:
            taken.append(compound)
            owed -= size
    return compounds.isin(taken)


def date_cutoff(first_measured: pd.Series, fraction: float) -> pd.Timestamp:
    """The day from which on lies the share of molecules that is nearest to `fraction`."""
    shares = first_measured.value_counts(normalize=True).sort_index(ascending=False).cumsum()
    candidates = shares.iloc[:-1] if len(shares) > 1 else shares
    return pd.Timestamp((candidates - fraction).abs().idxmin())
