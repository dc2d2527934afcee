import pandas as pd
import pytest
from rdkit import Chem

from bench.explain.examples import contrasting_family
from bench.explain.fragments import fragment_effects
from bench.explain.mutations import mutants


@pytest.mark.parametrize("smiles", ["C", "C[C@H](N)C(=O)O", "CCN.Cl", "O=[N+]([O-])c1ccccc1"])
def test_mutants_are_other_molecules_and_repeat_with_the_seed(smiles):
    found = mutants(smiles, 20, seed=0)
    flat = {Chem.CanonSmiles(text, useChiral=False) for text in [smiles, *found]}
    assert len(flat) == 21
    assert all(text.count(".") == smiles.count(".") for text in found)
    assert found == mutants(smiles, 20, seed=0) != mutants(smiles, 20, seed=1)


def test_no_mutant_gains_a_peroxide():
    peroxide = Chem.MolFromSmarts("OO")
    assert not any(
        Chem.MolFromSmiles(s).HasSubstructMatch(peroxide) for s in mutants("OCCO", 99, 0)
    )


def test_a_molecule_that_selfies_cannot_write_has_no_mutants():
    assert mutants("O=I(=O)c1ccccc1", 5, 0) == {}


def test_losing_a_fragment_counts_as_the_reverse_of_gaining_it():
    pairs = pd.DataFrame(
        [
            ("CCC", "CCN", 1.0),
            ("CCN", "CCC", -1.0),
            ("CC", "CN", 1.0),
            ("CCC", "CCCN", -1.0),
            ("CCC", "NCCCOC", -1.0),
        ],
        columns=["original", "smiles", "change"],
    )
    amine = fragment_effects(pairs).set_index("fragment").loc["fr_NH2"]
    assert dict(amine) == {"pairs alone": 4, "net alone": 0.5, "pairs": 5, "net": 0.2}


def test_the_default_molecules_are_alike_and_their_values_are_not():
    ends = ["C", "F", "Cl", "Br", "I"]
    phenols = {f"Oc1ccc({end})cc1C(=O)NC": 3.0 * n for n, end in enumerate(ends)}
    esters = {f"CCOC(=O)C(N)C1CCOC1C{end}": 20.0 for end in ends}
    chains = {"C" * n + "O": -9.0 * n for n in range(1, 11)}
    rows = pd.Series(esters | phenols | chains).rename_axis("smiles").reset_index(name="value")
    assert contrasting_family(rows, 0) == list(phenols)
