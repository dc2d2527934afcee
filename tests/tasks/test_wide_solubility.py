"""The five solubility tasks beside the tight and loose sets."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from rdkit.Chem.rdMolDescriptors import CalcMolFormula

from bench import catalog
from bench.chem.identity import loose_keys, same_compounds, strict_key
from bench.chem.parse import molar_mass, parse_fault, parse_smiles
from bench.data.download import fetch
from bench.tasks import (
    freeze,
    solubility_az,
    solubility_biogen,
    solubility_expansion,
)
from bench.tasks import solubility_tdc as tdc
from bench.tasks.frozen import read_ids
from bench.tasks.solubility.sources import AQSOLDB

pytestmark = pytest.mark.public_data


@pytest.mark.parametrize(
    ("name", "train", "test", "n_overlap"),
    [
        ("az", (1234, "03868624"), (529, "dd141318"), 0),
        ("biogen", (1738, "50f2e49c"), (435, "ca839ba5"), 0),
        ("expansion", (5128, "721ee8f1"), (2170, "80e516af"), 0),
        ("tdc", (7985, "638f9e0d"), (1997, "473d2531"), 49),
    ],
)
def test_a_split_is_as_frozen_and_its_overlap_is_known(name, train, test, n_overlap):
    benchmark = catalog.load_benchmark(f"solubility_{name}")
    sides = benchmark.train, benchmark.test
    assert [(side.ref.n, side.ref.hash[:8]) for side in sides] == [train, test]
    pairs = same_compounds(benchmark.test.rows["smiles"], benchmark.train.rows["smiles"])
    assert len(dict(pairs)) == n_overlap
    assert benchmark.overlap_allowed == (name != "az")
    assert benchmark.test.side_labels.columns.empty


@pytest.mark.parametrize("name", ["az", "biogen", "expansion"])
def test_the_stated_share_lies_at_the_ceiling(name):
    task, test = catalog.load_test(f"solubility_{name}")
    share = (test.rows["value"] >= task.ceiling).mean()
    assert catalog.data_config(task.name)[0]["at_ceiling"].startswith(f"{share:.0%} ")


def test_no_cluster_of_astrazenecas_is_on_both_sides():
    ((path, ids),) = freeze.az_lists().items()
    assert sorted(read_ids(path)) == sorted(ids)
    smiles = solubility_az.load_all()["smiles"]
    clusters = pd.Series(freeze.butina_labels(smiles, 0.6), smiles.index)
    assert set(clusters[ids]).isdisjoint(clusters.drop(ids))


def test_biogens_values_convert_back_to_micrograms_per_millilitre():
    rows = solubility_biogen.load_split("test")
    grams_per_litre = 10 ** rows["value"] * rows["smiles"].map(parse_smiles).map(molar_mass)
    published = pd.read_csv(fetch(solubility_biogen.SPLIT["test"]))["activity"]
    np.testing.assert_allclose(np.log10(1000 * grams_per_litre), published, atol=5e-4)


def test_expansions_values_are_on_the_published_scale():
    rows = solubility_expansion.load_split("test")
    published = pd.read_csv(fetch(solubility_expansion.SPLIT["test"]), index_col=0)["KSOL"]
    np.testing.assert_allclose(10 ** (rows["value"] + 6) - 1, published[rows.index], atol=1e-3)


def test_tdcs_rows_are_aqsoldbs_compounds_with_aqsoldbs_values():
    def measurements(smiles, values):
        return Counter(zip(loose_keys(smiles), values.round(6), strict=True))

    rows = pd.concat(map(tdc.load_split, ("train", "test")))
    source = pd.read_csv(fetch(AQSOLDB))
    redrawn = source["Name"].map(tdc.REDRAWN).dropna()
    assert source["SMILES"][redrawn.index].map(parse_fault).all()
    assert len(redrawn) == 2
    expected = measurements(redrawn.combine_first(source["SMILES"]), source["Solubility"])
    assert measurements(rows["smiles"], rows["value"]) == expected


def test_the_misdrawn_drugs_are_mended():
    _, test = catalog.load_test("solubility_drugs")
    mols = test.rows.set_index("name")["smiles"].map(parse_smiles)
    assert len(mols) == loose_keys(test.rows["smiles"]).nunique() == 72
    assert strict_key(mols["Sofosbuvir"]) == "TTZHDVOVKQGIBA-IQWMDFIBSA-N"
    assert strict_key(mols["Safinamide"]).startswith("NEMGRZFTLSKBAP")
    assert CalcMolFormula(mols["Talazoparib"]) == "C19H14F2N6O"
