import pytest

from bench.chem.parse import parse_smiles
from bench.tasks.solubility.ionisation import is_ionisable

IONISABLE = (
    "CC(O)=O Oc1ccccc1 CCS CCN Nc1ccccc1 c1ccncc1 Cn1ccnc1 CS(N)(=O)=O O=C1CCC(=O)N1 CC(N)=N"
)
NEUTRAL = "CCO CC(N)=O CC#N COC(C)=O c1ccc2[nH]ccc2c1 Nc1ccc(cc1)[N+]([O-])=O Clc1ccccn1 CNC(N)=O"


@pytest.mark.parametrize("smiles", IONISABLE.split())
def test_acids_and_bases_ionise(smiles):
    assert is_ionisable(parse_smiles(smiles))


@pytest.mark.parametrize("smiles", NEUTRAL.split())
def test_others_do_not(smiles):
    assert not is_ionisable(parse_smiles(smiles))
