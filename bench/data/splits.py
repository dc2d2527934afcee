"""Choosing a test set. Each split gives True for a test molecule, and never sees a label.

The forms of one compound (stereoisomers, tautomers, salts) stay on one side, and the order of
the rows makes no difference. `settled` holds the answer for molecules that have a side already:
the others then bring the whole as near to `fraction` as they can.
"""

import numpy as np
import pandas as pd

from bench.chem.identity import compound_groups

_NONE = pd.Series(dtype=bool)


def _shuffled_sizes(groups: pd.Series, seed: int) -> "pd.Series[int]":
    sizes = groups.value_counts().sort_index()
    return sizes.iloc[np.random.default_rng(seed).permutation(len(sizes))]


def _settle(
    groups: pd.Series, fraction: float, settled: "pd.Series[bool]"
) -> tuple["pd.Series[bool]", pd.Series, float]:
    """The sides that `settled` implies, the other molecules' groups, and the test rows wanted."""
    by_group = settled.groupby(groups[settled.index]).min()
    sides = settled.reindex(groups.index).fillna(groups.map(by_group))
    is_test = sides.fillna(False).astype(bool)
    return is_test, groups[sides.isna()], fraction * len(groups) - is_test.sum()


def _fill(sizes: "pd.Series[int]", wanted: float) -> list[object]:
    """Take each group in turn, if that brings the test set nearer to the size wanted."""
    taken = []
    for group, size in zip(sizes.index.tolist(), sizes.tolist(), strict=True):
        if size / 2 < wanted:
            taken.append(group)
            wanted -= size
    return taken


def _numbered_compounds(smiles: "pd.Series[str]") -> "pd.Series[int]":
    return pd.Series(pd.factorize(compound_groups(smiles), sort=True)[0], smiles.index)


def random_split(
    smiles: "pd.Series[str]", fraction: float, seed: int, settled: "pd.Series[bool]" = _NONE
) -> "pd.Series[bool]":
    compounds = _numbered_compounds(smiles)
    is_test, free, wanted = _settle(compounds, fraction, settled)
    return is_test | compounds.isin(_fill(_shuffled_sizes(free, seed), wanted))


def _linked(first: pd.Series, second: pd.Series) -> pd.Series:
    """Groups in which rows that share either label stay together."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    a, b = (pd.factorize(labels, sort=True)[0] for labels in (first, second))
    links = sparse.coo_array((np.ones(len(a)), (a, len(a) + b)), shape=(2 * len(a),) * 2)
    return pd.Series(connected_components(links, directed=False)[1][a], first.index)


def scaffold_split(
    smiles: "pd.Series[str]", fraction: float, seed: int, settled: "pd.Series[bool]" = _NONE
) -> "pd.Series[bool]":
    """No Bemis-Murcko scaffold is on both sides. Molecules without a ring count as one scaffold."""
    from bench.clustering.scaffolds import scaffolds

    groups = _linked(compound_groups(smiles), pd.Series(scaffolds(smiles), smiles.index))
    is_test, free, wanted = _settle(groups, fraction, settled)
    sizes = _shuffled_sizes(free, seed)
    # Last in line: a series that would make up most of the test set by itself.
    sizes = sizes.iloc[np.argsort(sizes > wanted / 2, kind="stable")]
    return is_test | groups.isin(_fill(sizes, wanted))


def butina_split(
    smiles: "pd.Series[str]",
    fraction: float,
    seed: int,
    settled: "pd.Series[bool]" = _NONE,
    cutoff: float = 0.6,
) -> "pd.Series[bool]":
    """Each Butina cluster gives its share. What rounding leaves over passes to the next cluster,
    so that small clusters are sampled too, and none is dropped.
    """
    from bench.clustering.butina import butina_labels

    compounds = _numbered_compounds(smiles)
    is_test, free, wanted = _settle(compounds, fraction, settled)
    ordered = smiles[free.index].sort_values()
    clusters = pd.Series(butina_labels(ordered, cutoff), ordered.index).groupby(free).min()
    sizes = _shuffled_sizes(free, seed)
    taken, owed = [], 0.0
    for compound, size in sizes.iloc[np.argsort(clusters[sizes.index], kind="stable")].items():
        owed += wanted / len(free) * size
        if size / 2 < owed:
            taken.append(compound)
            owed -= size
    return is_test | compounds.isin(taken)


def date_cutoff(first_measured: pd.Series, fraction: float) -> pd.Timestamp:
    """The day from which on lies the share of molecules that is nearest to `fraction`."""
    shares = first_measured.value_counts(normalize=True).sort_index(ascending=False).cumsum()
    candidates = shares.iloc[:-1] if len(shares) > 1 else shares
    return pd.Timestamp((candidates - fraction).abs().idxmin())
