import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import DataStructs
from rdkit.ML.Cluster import Butina, ClusterUtils, Murtagh
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from bench.chem.identity import loose_keys
from bench.chem.similarity import packed_fingerprints, tanimoto
from bench.clustering.butina import butina, butina_labels
from bench.clustering.low_bias import low_bias_split
from bench.clustering.scaffolds import scaffolds
from bench.clustering.ward import ward, ward_labels
from bench.errors import InputError

PARTS = ["C", "CC", "N", "O", "S", "C(=O)", "C(F)", "c1ccc(cc1)", "C1CC1", "c1ncc(s1)", "C(Cl)"]


def made_up(count, seed):
    random = np.random.default_rng(seed)
    return ["".join(random.choice(PARTS, random.integers(6, 14))) + "C" for _ in range(count)]


def groups(labels):
    return [set(np.flatnonzero(labels == label)) for label in range(max(labels) + 1)]


# Ten bits make many ties, copies, and distances right on the cutoff.
@given(
    st.integers(1, 150).flatmap(lambda n: st.lists(st.integers(1, 1023), min_size=n, max_size=n)),
    st.sampled_from([0, 0.2, 0.25, 0.3, 1 / 3, 0.4, 0.5, 0.6, 0.7, 1]),
)
def test_butina_gives_rdkits_clusters_in_rdkits_order(words, cutoff):
    vectors = [DataStructs.CreateFromBitString(f"{word:010b}") for word in words]
    distances = [
        1 - similarity
        for count, vector in enumerate(vectors)
        for similarity in DataStructs.BulkTanimotoSimilarity(vector, vectors[:count])
    ]
    expected = Butina.ClusterData(distances, len(words), cutoff, isDistData=True, reordering=True)
    assert groups(butina(np.array(words, np.uint64)[:, None], cutoff)) == list(map(set, expected))


@pytest.mark.parametrize("seed", range(4))
def test_ward_gives_the_clusters_of_scipy(seed):
    smiles = made_up(90, seed)
    packed = packed_fingerprints(smiles, bits=1024)
    distances = 1 - tanimoto(packed, packed)
    tree = hierarchy.linkage(np.sqrt(squareform(distances)), "ward")
    for count in (1, 2, 7, 20):
        found = groups(ward_labels(smiles, count))
        expected = groups(hierarchy.fcluster(tree, count, "maxclust") - 1)
        assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
        assert list(map(len, found)) == sorted(map(len, found), reverse=True)


@pytest.mark.parametrize("seed", range(4))
def test_ward_gives_the_clusters_of_rdkit_where_no_distances_tie(seed):
    packed = np.random.default_rng(seed).integers(2**64, size=(90, 512), dtype=np.uint64)
    distances = 1 - tanimoto(packed, packed)
    [root] = Murtagh.ClusterData(distances[np.tril_indices(90, -1)], 90, Murtagh.WARDS, True)
    branches = ClusterUtils.SplitIntoNClusters(root, 7, breadthFirst=False)
    expected = [sorted(point.GetData() for point in branch.GetPoints()) for branch in branches]
    assert sorted(map(sorted, groups(ward(packed, 7)))) == sorted(expected)


def test_ward_copes_with_copies_and_with_one_molecule():
    assert list(ward_labels(["c1ccccc1", "CCO", "OCC", "CCO"], 2)) == [1, 0, 0, 0]
    assert len(set(ward_labels(["C"] * 5, 3))) == 3
    assert list(ward_labels(["C"], 1)) == [0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: butina_labels(["C"], cutoff=60), "between 0 and 1"),
        (lambda: butina_labels(["C"], cutoff=float("nan")), "between 0 and 1"),
        (lambda: ward_labels(["C", "N"], clusters=3), "cannot form 3 clusters"),
        (lambda: ward_labels(["C"] * 1_000_000), "GB of memory"),
        (lambda: low_bias_split(["C"], test_fraction=30), "test fraction"),
    ],
)
def test_impossible_requests_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_low_bias_drops_small_clusters_and_splits_each_of_the_others():
    alcohols = ["C" * n + "O" for n in range(7, 27)]
    pyridines = ["C" * n + "c1ccncc1" for n in range(5, 16)]
    smiles = [*alcohols, *pyridines, "FS(F)(F)(F)(F)F"]
    found = low_bias_split(smiles)
    assert pd.crosstab(found["cluster"], found["split"]).to_dict("list") == {
        "dropped": [0, 0, 1],
        "test": [6, 4, 0],
        "train": [14, 7, 0],
    }
    assert found.equals(low_bias_split(smiles))
    assert not found.equals(low_bias_split(smiles, seed=1))


@pytest.mark.parametrize("seed", range(5))
def test_low_bias_keeps_the_forms_of_a_compound_on_one_side(seed):
    acids = ["C" * n + "C(=O)O" for n in range(3, 20)]
    smiles = [*acids, *acids, *(acid[:-1] + "[O-].[Na+]" for acid in acids)]
    found = low_bias_split(smiles, cutoff=0.3, min_size=1, seed=seed)
    assert set(found["split"]) == {"train", "test"}
    assert (found["split"].groupby(loose_keys(smiles)).nunique() == 1).all()


def test_scaffolds_ignore_side_chains_stereochemistry_and_spelling():
    smiles = ["CCO", "Cc1ccccc1C[C@H]1CCCO1", "O1CCC[C@H]1C[c:3]1ccccc1"]
    assert scaffolds(smiles) == ["", *["c1ccc(CC2CCCO2)cc1"] * 2]
