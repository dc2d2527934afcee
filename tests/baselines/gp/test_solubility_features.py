from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench import catalog
from bench.baselines.featurizers.acid_base import AcidBase
from bench.baselines.featurizers.learned import LearnedProperties
from bench.chem.identity import loose_keys


@pytest.mark.parametrize(
    ("smiles", "expected"),
    [
        ("CC(=O)Nc1ccccc1", {"acid_pka": 14, "base_pka": 0}),
        ("NCC(=O)O", {"carboxylic_acid": 1, "primary_amine": 1, "zwitterion": 1}),
        ("OC(=O)c1ccccc1O", {"carboxylic_acid": 1, "phenol": 1, "enol": 0, "acid_pka": 4}),
        ("CN1CCCC1c1cccnc1", {"tertiary_amine": 1, "pyridine": 1, "cations": 1, "base_pka": 8.5}),
        ("CCC1(CC)C(=O)NC(=O)NC1=O", {"imide": 2, "anions": 0, "base_pka": 0}),
        ("Nc1ccc(cc1)S(=O)(=O)Nc1ncccn1", {"aniline": 1, "aryl_sulfonamide": 1, "sulfonamide": 0}),
        ("CC(=O)[O-].[Na+]", {"carboxylic_acid": 1}),
    ],
)
def test_acid_and_base_groups(smiles, expected):
    featurizer = AcidBase()
    values = featurizer.featurize(Chem.MolFromSmiles(smiles))
    assert expected.items() <= dict(zip(featurizer.columns, values, strict=True)).items()


CHAINS = [
    Chem.CanonSmiles(start + "C" * length + end)
    for length in range(1, 16)
    for start in ("", "c1ccccc1", "C1CC1", "FC(F)(F)")
    for end in ("O", "N", "Cl")
]


def molecules(altered):
    rows = pd.DataFrame({"smiles": CHAINS, "value": [200.0 + 5 * len(each) for each in CHAINS]})
    rows.loc[rows["smiles"] == altered, "value"] = 5000.0
    return rows.set_axis(rows.index.astype(str))


def quantum():
    energies = [np.nan, *(-3.0 * ("O" in each) for each in CHAINS[1:])]
    return SimpleNamespace(properties=pd.DataFrame({"cosmo_polarized_energy": energies}, CHAINS))


def test_a_compounds_own_melting_point_never_reaches_its_features(monkeypatch):
    sources = {"molecules": molecules, "quantum": quantum}
    build = catalog.build

    def built(config):
        return sources[config["source"]](**config["with"]) if "source" in config else build(config)

    monkeypatch.setattr(catalog, "build", built)

    def features(altered):
        featurizer = LearnedProperties(
            {"source": "molecules", "with": {"altered": altered}},
            {"source": "quantum", "with": {}},
            trees=40,
        )
        return np.array([featurizer.featurize(Chem.MolFromSmiles(each)) for each in CHAINS[60:72]])

    clean, altered = features(None), features(CHAINS[60])
    np.testing.assert_array_equal(altered[0], clean[0])
    assert not np.allclose(altered[1:, 0], clean[1:, 0])
    assert np.corrcoef(clean[:, 0], molecules(None)["value"][60:72])[0, 1] > 0.8
    assert clean[::3, 1].max() < -2 < clean[1::3, 1].min()


@pytest.mark.public_data
def test_the_recipe_learns_from_no_test_compound():
    recipe = catalog.plain(catalog.compose(["model=ensemble_solubility"]).model)
    keys = loose_keys(catalog.build(recipe["features"]["learned"]["molecules"])["smiles"])
    assert len(keys) > 47_000
    for task in recipe["only_for"]:
        assert not keys.isin(loose_keys(catalog.load_test(task)[1].inputs["smiles"])).any()
