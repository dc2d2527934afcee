import pytest
from rdkit import Chem

from bench.baselines.featurizers.acid_base import AcidBase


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
