from itertools import product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.chem.audit import audit
from bench.clustering.butina import butina_labels
from bench.clustering.scaffolds import scaffolds
from bench.data import splits

CORES = ["c1ccccc1", "c1ccncc1", "C1CCCCC1", "c1ccsc1", "C1CCOC1", "C1CC1", "C1CCNCC1", "C"]
PLAIN = [f"{group}{'C' * n}{core}" for core, group, n in product(CORES, "ONF", (1, 3, 5))]
# Each pair is one compound, and some of them differ in scaffold.
FORMS = [
    *("C[C@H](N)C(=O)O", "C[C@@H](N)C(=O)O", "Oc1ccccn1", "O=c1cccc[nH]1"),
    *("CCCCCCCCN", "CCCCCCCCN.Cc1ccc(cc1)S(=O)(=O)O", "OC(=O)C1CCC1", "[Na+].[O-]C(=O)C1CCC1"),
]
SPLITS = [splits.random_split, splits.scaffold_split, splits.butina_split]
samples = st.lists(st.sampled_from(PLAIN), min_size=5, max_size=40, unique=True)


@pytest.mark.parametrize("split", SPLITS)
@settings(max_examples=15)
@given(sample=samples, fraction=st.floats(0.1, 0.6), seed=st.integers(0, 99))
def test_no_split_leaks_or_depends_on_the_order_of_rows(split, sample, fraction, seed):
    smiles = pd.Series(FORMS + sample)
    is_test = split(smiles, fraction, seed)
    assert audit(smiles[~is_test], smiles[is_test]).overlap == []
    assert (
        split(smiles.sample(frac=1, random_state=seed), fraction, seed).sort_index().equals(is_test)
    )
    if split is splits.scaffold_split:
        assert not set(scaffolds(smiles[is_test])) & set(scaffolds(smiles[~is_test]))
    else:
        assert abs(is_test.sum() - fraction * len(smiles)) <= 1 + 1e-9


@pytest.mark.parametrize("split", SPLITS)
def test_the_seed_chooses_a_test_set_of_about_the_size_asked(split):
    choices = [split(pd.Series(PLAIN), 0.3, seed) for seed in range(3)]
    assert all(0.2 < is_test.mean() < 0.4 for is_test in choices)
    assert len({tuple(is_test) for is_test in choices}) > 1


def test_each_butina_cluster_gives_its_share():
    smiles = pd.Series(sorted(PLAIN))
    clusters = splits.butina_split(smiles, 0.3, 0).groupby(butina_labels(smiles))
    assert clusters.size().max() >= 8
    assert (clusters.sum() - 0.3 * clusters.size()).abs().max() <= 1


@given(st.lists(st.integers(0, 9), min_size=2).filter(lambda days: len(set(days)) > 1))
def test_a_date_cutoff_leaves_molecules_on_both_sides(days):
    dates = pd.Series(pd.to_datetime(days, unit="D"))
    assert 0 < (dates >= splits.date_cutoff(dates, 0.3)).sum() < len(dates)
