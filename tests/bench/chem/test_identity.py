import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdkit import Chem
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.chem import identity, salts
from bench.chem.components import leak_keys
from bench.chem.identity import (
    KEY_VERSION,
    compound_groups,
    hashed_keys,
    is_seen,
    loose_key,
    loose_keys,
    remember_keys,
    same_compounds,
    strict_key,
)
from bench.chem.parse import parse_smiles
from bench.runtime.cache import digest

TOSIC_ACID = "Cc1ccc(cc1)S(O)(=O)=O"
AMANTADINE = "NC12CC3CC(CC(C3)C1)C2"
NAPROXEN = "COc1ccc2cc(ccc2c1)C(C)C(O)=O"
PROCAINE = "CCN(CC)CCOC(=O)c1ccc(N)cc1"
VANILLIC_ACID, SULFOLANE = "COc1cc(ccc1O)C(O)=O", "O=S1(=O)CCCC1"
ACETURIC_ACID = "CC(=O)NCC(O)=O"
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
    "two salts of a listed base": ("NCCN.OC(=O)CCC(O)=O", "NCCN.OC(=O)C(O)C(O)C(O)=O"),
    "two salts of a listed acid": ("OC(=O)c1cccnc1.NC(CO)(CO)CO", "[O-]C(=O)c1cccnc1.[K+]"),
    "unlisted acid": (f"{PROCAINE}.{VANILLIC_ACID}", f"{PROCAINE}.Cl"),
    "unlisted base": (f"{NAPROXEN}.CCCCN(CCCC)CCCC", f"{NAPROXEN}.NCCCO"),
    "unlisted solvent": (f"{NAPROXEN}.{SULFOLANE}", NAPROXEN),
    "lead halide": ("CC[Pb](CC)(CC)Br", "CC[Pb+](CC)CC.[Br-]"),
    "mercury thiolate": ("CC[Hg]Sc1ccccc1", "CC[Hg+].[S-]c1ccccc1"),
    "metal cyanide": ("[K]C#N", "[K+].[C-]#N"),
    "ammine": ("Cl[Pd](Cl)([NH3])[NH3]", "[Pd+2].N.N.[Cl-].[Cl-]"),
    "furanose and pyranose": ("OCC1OC(O)C(O)C1O", "OC1COC(O)C(O)C1O"),
    "open sugar": ("OCC1OC(O)CC1O", "OCC(O)C(O)CC=O"),
    "lactol": ("CC1(O)CCC(=O)O1", "CC(=O)CCC(O)=O"),
    "hydroxy lactam": ("OC1(NC(=O)c2ccccc12)c1ccccc1", "NC(=O)c1ccccc1C(=O)c1ccccc1"),
    "oxazolidine": ("C1COC(N1)c1ccccc1", "OCCN=Cc1ccccc1"),
    "phthalein": (
        "Oc1ccc(cc1)C1(OC(=O)c2ccccc12)c1ccc(O)cc1",
        "OC(=O)c1ccccc1C(=C1C=CC(=O)C=C1)c1ccc(O)cc1",
    ),
    "fused tetrazole": ("c1ccn2nnnc2c1", "[N-]=[N+]=Nc1ccccn1"),
}
DIFFERENT = {
    "salt and counter-ion": (f"NCCO.{TOSIC_ACID}", TOSIC_ACID),
    "two tosylates": (f"NCCO.{TOSIC_ACID}", f"CCCN.{TOSIC_ACID}"),
    "two hydrochlorides": ("CN.Cl", "CCN.Cl"),
    "two pamoates": tuple(
        f"{base}.{salts.RANKED_SMILES[salts.Rank.COMMON_ACID]['pamoate']}"
        for base in (AMANTADINE, "CC(N)Cc1ccccc1")
    ),
    "two citrates of listed bases": tuple(
        f"{base}.OC(=O)CC(O)(CC(O)=O)C(O)=O" for base in ("NCCN", "C1COCCN1")
    ),
    "a drug's citrate and the acid": (
        f"{PROCAINE}.OC(=O)CC(O)(CC(O)=O)C(O)=O",
        "OC(=O)CC(O)(CC(O)=O)C(O)=O",
    ),
    "one unlisted acid": (f"{PROCAINE}.{VANILLIC_ACID}", f"CN1CCCC1c1cccnc1.{VANILLIC_ACID}"),
    "one co-former": (f"{PROCAINE}.{ACETURIC_ACID}", f"CN1CCCC1c1cccnc1.{ACETURIC_ACID}"),
    "one unlisted solvent": (f"{NAPROXEN}.{SULFOLANE}", f"{PROCAINE}.{SULFOLANE}"),
    "two lead bromides": ("CC[Pb](CC)(CC)Br", "C[Pb](C)(C)Br"),
    "a glycoside and an ether": ("COC1CCCO1", "COCCCC=O"),
    "an acid and its lactone": ("OCCCC(O)=O", "O=C1CCCO1"),
    "a cyclic dimer and its halves": ("OC1COC(O)CO1", "OCC=O"),
    "rings that neighbours cannot tell": ("C1CCC2CCCCC2C1", "C1CCC(C1)C1CCCC1"),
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
    assert same_compounds(pair, pair) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("compound", "partner"),
    [
        (PROCAINE, ACETURIC_ACID),
        (NAPROXEN, "CC(N)c1ccccc1"),
        ("CCCC(CCC)C(O)=O", "NC(=O)c1cccnc1"),
        ("NCCN", VANILLIC_ACID),
    ],
)
def test_where_no_rule_finds_the_compound_every_candidate_counts(compound, partner):
    salt, others = f"{compound}.{partner}", ["CCCCCCCCCCO", compound]
    assert same_compounds([salt], others) == [(0, 1)]
    assert same_compounds(others, [salt]) == [(1, 0)]
    groups = compound_groups([*others, salt])
    assert groups[0] != groups[1] == groups[2]
    assert is_seen([salt, others[0]], set(hashed_keys([compound]))).tolist() == [True, False]


def test_groups_do_not_depend_on_the_order_of_the_rows():
    smiles = pd.Series([PROCAINE, f"{PROCAINE}.{ACETURIC_ACID}", ACETURIC_ACID, NAPROXEN])
    assert compound_groups(smiles[::-1]).sort_index().equals(compound_groups(smiles))


def test_stored_hashes_keep_their_meaning():
    """If this fails, raise KEY_VERSION and hash the compounds of all shipped weights again."""
    forms = [smiles for pair in (SAME | DIFFERENT).values() for smiles in pair]
    assert (KEY_VERSION, digest(hashed_keys(forms).tolist())[:12]) == (2, "36cf762316f1")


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


def test_the_strict_key_reads_enhanced_stereo():
    def key(smiles):
        return strict_key(Chem.MolFromSmiles(smiles))

    one, mirror = "C[C@H](O)c1ccccc1", "C[C@@H](O)c1ccccc1"
    assert key(f"{one} |&1:1|") == key(f"{mirror} |&2:1|")
    assert key(f"{one} |a:1|") == key(one)
    assert len({key(one), key(mirror), key(f"{one} |&1:1|"), key(f"{one} |o1:1|")}) == 4


def test_the_strict_key_tells_cis_from_trans_at_a_metal():
    forms = [f"[NH3+][Pd@SP{shape}-2]([NH3+])(Br)Br" for shape in (1, 2)]
    assert len({strict_key(parse_smiles(smiles)) for smiles in forms}) == 2


def test_structures_without_an_inchi_keep_distinct_strict_keys():
    assert strict_key(Chem.MolFromSmiles("*CC*")) != strict_key(Chem.MolFromSmiles("*CO*"))


def test_bulk_keys_keep_the_index_and_set_bad_text_apart():
    keys = loose_keys(pd.Series(["CCO", "CC O", "", "OCC"], list("abcd")))
    assert keys["a"] == keys["d"] == loose_key(parse_smiles("CCO"))
    assert keys.nunique() == 3


def test_keys_are_stored_by_molecule_whatever_list_asks(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    monkeypatch.setattr(identity, "_known", {})
    smiles = [f"[{mass}CH3]{'C' * (mass % 7)}O" for mass in range(1200)]
    first = loose_keys(pd.Series(smiles[:600]))
    remember_keys({text: leak_keys(parse_smiles(text)) for text in smiles[600:]})
    monkeypatch.setattr(identity, "_known", {})
    monkeypatch.setattr(identity, "leak_keys", None)
    assert loose_keys(smiles[::2])[:300].tolist() == first[::2].tolist()


@pytest.mark.public_data
def test_the_test_drugs_have_the_key_of_rdkits_canonical_tautomer_but_for_a_long_shift():
    from bench.tasks.solubility.held_out import load_test_structures

    enumerator = rdMolStandardize.TautomerEnumerator()
    enumerator.SetMaxTautomers(30)
    mols = {row.name: parse_smiles(row.smiles) for row in load_test_structures().itertuples()}
    missed = [n for n, m in mols.items() if loose_key(enumerator.Canonicalize(m)) != loose_key(m)]
    # RDKit moves both double bonds of its dienone: a 1,7 shift, which the key does not follow.
    assert missed == ["Mifepristone"]
