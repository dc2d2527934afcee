import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.chem import identity, salts
from bench.chem.identity import loose_key, loose_keys, strict_key
from bench.chem.parse import parse_smiles

TOSIC_ACID = "Cc1ccc(cc1)S(O)(=O)=O"
AMANTADINE = "NC12CC3CC(CC(C3)C1)C2"
SAME = {
    "enantiomers": ("C[C@H](N)C(O)=O", "C[C@@H](N)C(O)=O"),
    "cis and trans": ("OC(=O)/C=C/C(O)=O", r"OC(=O)/C=C\C(O)=O"),
    "isotopes": ("[2H]C([2H])([2H])[13CH2]O", "CCO"),
    "zwitterion": ("[NH3+]CC([O-])=O", "NCC(O)=O"),
    "anion": ("[O-]C(=O)c1ccccc1", "OC(=O)c1ccccc1"),
    "nitro": ("c1ccccc1N(=O)=O", "c1ccccc1[N+]([O-])=O"),
    "sulfoxide": ("C[S+]([O-])c1ccccc1", "CS(=O)c1ccccc1"),
    "pyridone": ("Oc1ccccn1", "O=c1cccc[nH]1"),
    "enol": ("CC(=O)CC(=O)OCC", "CC(O)=CC(=O)OCC"),
    "warfarin": ("CC(=O)CC(c1ccccc1)c1c(O)c2ccccc2oc1=O", "CC(=O)CC(c1ccccc1)C1C(=O)Oc2ccccc2C1=O"),
    "anthrone": ("O=C1c2ccccc2Cc2ccccc21", "Oc1c2ccccc2cc2ccccc12"),
    "hydantoin": ("CCC1NC(=O)NC1=O", "CCc1[nH]c(=O)[nH]c1O"),
    "azo and hydrazone": ("Oc1ccc(cc1)N=Nc1ccccc1", "O=C1C=CC(C=C1)=NNc1ccccc1"),
    "oxime": ("CC(C)=NO", "CC(C)N=O"),
    "hydrochloride": (f"{AMANTADINE}.Cl", AMANTADINE),
    "ionic salt": ("[NH3+]C12CC3CC(CC(C3)C1)C2.[Cl-]", AMANTADINE),
    "hemisulfate hydrate": (f"{AMANTADINE}.{AMANTADINE}.OS(O)(=O)=O.O", AMANTADINE),
    "maleate": (rf"{AMANTADINE}.OC(=O)/C=C\C(O)=O", AMANTADINE),
    "heavier counter-ion": (f"NCCO.{TOSIC_ACID}", "NCCO"),
    "salt of a counter-ion": ("CC([O-])=O.[Na+]", "CC(O)=O"),
    "covalent metal": ("O=C(O[Ca]OC(=O)c1ccccc1)c1ccccc1", "OC(=O)c1ccccc1"),
    "quaternary salts": ("CCCC[n+]1ccccc1.[Br-]", "CCCC[n+]1ccccc1.[Cl-]"),
    "lone proton": (f"{AMANTADINE}.[H+].[Cl-]", AMANTADINE),
}
DIFFERENT = {
    "salt and counter-ion": (f"NCCO.{TOSIC_ACID}", TOSIC_ACID),
    "two tosylates": (f"NCCO.{TOSIC_ACID}", f"CCCN.{TOSIC_ACID}"),
    "two hydrochlorides": ("CN.Cl", "CCN.Cl"),
    "two pamoates": tuple(
        f"{base}.{salts.RANKED_SMILES[salts.SALT_FORMER]['pamoate']}"
        for base in (AMANTADINE, "CC(N)Cc1ccccc1")
    ),
    "two chlorides": ("[Na+].[Cl-]", "[K+].[Cl-]"),
    "two carbonates": ("[Ca+2].[O-]C([O-])=O", "[Ba+2].[O-]C([O-])=O"),
    "alkenes": ("C=CCCCC", "CC=CCCC"),
    "unsaturated acids": ("CCCC=CC(O)=O", "CCC=CCC(O)=O"),
    "allyl alcohol and propanal": ("C=CCO", "CCC=O"),
    "oxidation states": ("O=C1C=CC(=O)C=C1", "Oc1ccc(O)cc1"),
    "which ring is aromatic": ("O=C(NC1CCCCC1)c1ccccc1", "O=C(Nc1ccccc1)C1CCCCC1"),
    "tetrahydroquinolines": ("C1CNc2ccccc2C1", "C1CCc2ncccc2C1"),
    "morphine and hydromorphone": (
        "CN1CCC23c4c5ccc(O)c4OC2C(O)C=CC3C1C5",
        "CN1CCC23c4c5ccc(O)c4OC2C(=O)CCC3C1C5",
    ),
}


@pytest.mark.parametrize("pair", SAME.values(), ids=SAME)
def test_forms_of_one_compound_share_the_loose_key(pair):
    assert len({loose_key(parse_smiles(smiles)) for smiles in pair}) == 1


@pytest.mark.parametrize("pair", DIFFERENT.values(), ids=DIFFERENT)
def test_different_compounds_do_not(pair):
    assert len({loose_key(parse_smiles(smiles)) for smiles in pair}) == 2


@given(
    st.sampled_from([s for pair in (SAME | DIFFERENT).values() for s in pair]), st.integers(1, 9999)
)
def test_keys_do_not_depend_on_how_the_smiles_is_written(smiles, seed):
    mol = parse_smiles(smiles)
    (shuffled,) = Chem.MolToRandomSmilesVect(mol, 1, randomSeed=seed)
    before = Chem.MolToSmiles(mol)
    for key in (loose_key, strict_key):
        assert key(parse_smiles(shuffled)) == key(mol)
    assert Chem.MolToSmiles(mol) == before


def test_the_strict_key_keeps_stereoisomers_and_salts_apart():
    forms = ["C[C@@H](O)[C@H](N)C(O)=O", "C[C@H](O)[C@H](N)C(O)=O", "C[C@H](O)[C@H](N)C(O)=O.Cl"]
    assert len({strict_key(parse_smiles(smiles)) for smiles in forms}) == 3


def test_structures_without_an_inchi_keep_distinct_strict_keys():
    assert strict_key(Chem.MolFromSmiles("*CC*")) != strict_key(Chem.MolFromSmiles("*CO*"))


def test_bulk_keys_keep_the_index_and_set_bad_text_apart():
    keys = loose_keys(pd.Series(["CCO", "CC O", "", "OCC"], list("abcd")))
    assert keys["a"] == keys["d"] == loose_key(parse_smiles("CCO"))
    assert keys.nunique() == 3


def test_a_long_list_is_worked_out_once(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    smiles = ["CCO", "CCN"] * 300
    first = loose_keys(smiles)
    monkeypatch.setattr(identity, "_key_of_text", None)
    assert loose_keys(smiles).equals(first)


@pytest.mark.public_data
def test_the_test_drugs_have_the_key_of_rdkits_canonical_tautomer_but_for_a_long_shift():
    from bench.tasks.solubility.held_out import load_test_structures

    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetMaxTautomers(30)
    mols = {row.name: parse_smiles(row.smiles) for row in load_test_structures().itertuples()}
    missed = [n for n, m in mols.items() if loose_key(enumerator.Canonicalize(m)) != loose_key(m)]
    # RDKit moves both double bonds of its dienone: a 1,7 shift, which the key does not follow.
    assert missed == ["Mifepristone"]
