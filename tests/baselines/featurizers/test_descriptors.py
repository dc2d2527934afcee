"""The RDKit and Mordred tables, and the Morgan fingerprints."""

import os
from pathlib import Path

import mordred
import numpy as np
import pandas as pd
import pytest
from mordred import descriptors as mordred_descriptors
from rdkit import Chem
from rdkit.Chem import Descriptors

from bench.baselines.featurizers.canonical import canonical
from bench.baselines.featurizers.ecfp import ECFP
from bench.baselines.featurizers.mordred_descriptors.featurizer import FALSE_FOR_SALTS, Mordred
from bench.baselines.featurizers.rdkit_descriptors import RDKitDescriptors
from bench.baselines.featurizers.screen import Screen
from bench.baselines.featurizers.skeleton import Skeleton
from bench.errors import InputError
from bench.featurizing import featurize_here
from bench.featurizing.computing import as_table

SODIUM_BUTYRATE = "CCCC(=O)[O-].[Na+]"
VARIED = [
    *("C", "CC", "O", "[H][H]", "[CH3]", "C1CC1", "C#CC#N", "C[N+](C)(C)C", "B1OBOBO1"),
    *("C[Se]C", "CC[Hg]Cl", "N->[Pt](Cl)(Cl)<-N", "FS(F)(F)(F)(F)c1ccccc1", "[13CH3]CC"),
    *("[2H]C([2H])Oc1ccccc1[2H]", "C1CC12CC2", "C12C3C4C1C5C2C3C45", "C1CCCCCCCCCCC1"),
    *("c1cc2ccc3cccc4ccc(c1)c2c34", "O=C1CCCCCCCCCCCCO1", "Cn1cnc2c1c(=O)n(C)c(=O)n2C"),
    "CN1CC[C@]23c4c5ccc(O)c4O[C@H]2[C@@H](O)C=C[C@H]3[C@H]1C5",
    "NS(=O)(=O)c1cc(C(=O)O)c(NCc2ccco2)cc1Cl",
    "O=C1c2ccccc2-c2ccccc21",
    "CCOP(=S)(OCC)Oc1ccc([N+](=O)[O-])cc1Br",
]


@pytest.fixture(scope="module")
def ours():
    return Mordred()


@pytest.fixture(scope="module")
def library(ours):
    calculator = mordred.Calculator(mordred_descriptors, ignore_3D=True)

    def values(smiles):
        with np.errstate(all="ignore"):
            found = calculator(canonical(Chem.MolFromSmiles(smiles))).asdict()
        return pd.Series({c: float(found[c]) for c in ours.columns}).replace(np.inf, np.nan)

    return values


@pytest.mark.parametrize("smiles", VARIED)
def test_mordred_equals_the_library(ours, library, values_of, smiles):
    found = pd.Series(values_of(ours, smiles))
    pd.testing.assert_series_equal(found, library(smiles), rtol=1e-7, atol=1e-9)


@pytest.mark.parametrize("smiles", [SODIUM_BUTYRATE, "CCN.CC(=O)O"])
def test_mordred_drops_only_what_the_library_makes_up_for_a_salt(ours, library, values_of, smiles):
    found, expected = pd.Series(values_of(ours, smiles)), library(smiles)
    dropped = found.index[found.isna() & expected.notna()]
    assert expected["Diameter"] == 1e8
    assert {name for name in dropped if not name.startswith("MDE")} == set(FALSE_FOR_SALTS)
    pd.testing.assert_series_equal(found.drop(dropped), expected.drop(dropped), atol=1e-9)
    assert found.abs().max() < 1e5


def test_mordred_gives_up_only_the_endless_searches_in_a_fullerene(ours, values_of, fullerene):
    found = values_of(ours, fullerene)
    assert np.isnan([found["DetourIndex"], found["SpMax_Dt"], found["MID"]]).all()
    assert (found["MPC2"], found["n5Ring"], found["n6Ring"]) == (180, 12, 20)
    assert found["Xch-5d"] == pytest.approx(12 * 3**-2.5)


def test_a_long_peptide_keeps_its_descriptors(ours, values_of):
    peptide = Chem.MolFromSequence("ACDEFGHIKLMNPQRSTVWY")
    assert values_of(ours, peptide)["DetourIndex"] > 0
    assert np.isfinite(RDKitDescriptors().featurize(peptide)).all()


def test_no_column_is_a_solubility_model(ours):
    assert len(ours.columns) == 1610
    assert not [name for name in ours.columns if "logs" in name.lower()]


def assert_rdkit_equals_the_library(smiles):
    ours = RDKitDescriptors()
    mols = [canonical(mol) for mol in map(Chem.MolFromSmiles, smiles) if mol]
    found = pd.DataFrame(map(ours.featurize, mols), columns=ours.columns, dtype=float)
    expected = pd.DataFrame([Descriptors.CalcMolDescriptors(mol) for mol in mols], dtype=float)
    expected["LogIpc"] = np.log1p(expected["Ipc"])
    meaningless = found.isna() & found.columns.str.contains("PEOE|PartialCharge|BalabanJ")
    assert found.shape[1] == 217
    assert meaningless.to_numpy().mean() < 0.02
    expected = expected[found.columns].mask(meaningless)
    pd.testing.assert_frame_equal(found, expected, rtol=1e-9, atol=1e-10)


def test_rdkit_equals_the_library():
    assert_rdkit_equals_the_library([*VARIED, SODIUM_BUTYRATE, "CCN.CC(=O)O", "CC(=O)[15NH2]"])


@pytest.mark.public_data
def test_rdkit_equals_the_library_on_two_thousand_varied_molecules():
    file = Path(os.environ["BENCH_MIRROR"], "JacksonBurns/fastprop_llompart/data/AqSolDBc.csv")
    smiles = pd.read_csv(file).filter(regex="(?i)smiles").iloc[:, 0].dropna()
    assert_rdkit_equals_the_library(smiles.sample(2000, random_state=1))


@pytest.mark.parametrize("featurizer", [RDKitDescriptors(), Mordred()], ids=["rdkit", "mordred"])
def test_company_and_the_way_of_writing_change_no_value(featurizer):
    written = [*VARIED, SODIUM_BUTYRATE, "C" * 150]
    alone = [featurizer.featurize(Chem.MolFromSmiles(text)) for text in written]
    for smiles in (written, list(map(Chem.CanonSmiles, written))):
        rows = pd.DataFrame({"smiles": smiles})
        together = featurize_here({"table": featurizer}, rows)[0].matrix()
        np.testing.assert_array_equal(together, as_table(alone))


def test_a_subclass_keeps_its_own_values():
    class Doubled(RDKitDescriptors):
        def featurize(self, mol):
            return 2 * super().featurize(mol)

    rows = pd.DataFrame({"smiles": ["CCO", "CCN"]})
    features, _ = featurize_here({"twice": Doubled(), "once": RDKitDescriptors()}, rows)
    np.testing.assert_array_equal(features.blocks[0].values, 2 * features.blocks[1].values)


def test_the_screen_passes_what_matches_and_little_else():
    patterns = ["C(=O)[OH]", "[$(cCl),$(cBr);!$(ccN)]", "[R2]", "C=!@C", "[r6]", "[2H]", "N#N"]
    screen = Screen(patterns)
    for mol in map(Chem.MolFromSmiles, VARIED):
        matching = {
            n for n, p in enumerate(patterns) if mol.HasSubstructMatch(Chem.MolFromSmarts(p))
        }
        assert matching <= screen.candidates(Skeleton(mol)) <= matching | {0, 1, 4}
    assert screen.candidates(Skeleton(Chem.MolFromSmiles("CCO"))) <= {4}


def test_molan_is_the_papers_108():
    assert len(set(RDKitDescriptors("molan").columns) & set(RDKitDescriptors().columns)) == 108
    with pytest.raises(InputError, match="molan"):
        RDKitDescriptors("molam")


def test_rdkit_values_without_meaning_are_missing(values_of):
    selenide, salt = (values_of(RDKitDescriptors(), s) for s in ("C[Se]C", SODIUM_BUTYRATE))
    assert np.isnan([selenide["PEOE_VSA14"], selenide["MaxPartialCharge"], salt["BalabanJ"]]).all()
    assert selenide["MolWt"] == pytest.approx(109.03, abs=0.01)


def test_a_long_chain_overflows_nothing(values_of):
    chain = "C" * 300
    assert Descriptors.Ipc(Chem.MolFromSmiles(chain)) > float(np.finfo(np.float32).max)
    assert values_of(RDKitDescriptors(), chain)["LogIpc"] < 200
    assert max(values_of(ECFP(counts=True), chain).values()) >= 298
    assert max(values_of(ECFP(), chain).values()) == 1


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("group", "featurizer", "shared", "redefined"),
    [
        # RDKit has since changed its patterns for these.
        ("RDKit", RDKitDescriptors, 205, "NumHAcceptors|fr_prisulfonamd|fr_unbrch_alkane"),
        # Mordred's information content depends on the order of the atoms, and ours is canonical.
        ("Mordred", Mordred, 1117, r"nHBAcc|(T|S|B|C|M|ZM)?IC[123]"),
    ],
)
def test_values_equal_those_that_conn_published(group, featurizer, shared, redefined, values_of):
    file = Path(os.environ["BENCH_MIRROR"], "jonnyconn/solub_chal_code/datasets/Tight_set.csv")
    published, featurizer = pd.read_csv(file, header=[0, 1]), featurizer()
    found = pd.DataFrame([values_of(featurizer, text) for text in published["SMILES", "SMILES"]])
    names = found.columns.intersection(published[group].columns)
    equal = np.isclose(found[names], published[group][names].astype(float), 1e-5, 1e-6, True)
    assert len(names) >= shared
    assert equal[:, ~names.str.fullmatch(redefined)].all()
    assert equal.mean(axis=0).min() > 0.85


def test_the_screen_reads_patterns_inside_any_atom():
    screen = Screen(["c-[$(N=O),$(C#N)]", "[$(CO)&!R]#C", "[$(CS)&R,N]C"])
    found = {
        smiles: screen.candidates(Skeleton(Chem.MolFromSmiles(smiles)))
        for smiles in ("c1ccccc1C#N", "c1ccccc1CO", "COC#C", "NC")
    }
    assert [0 in each for each in found.values()] == [True, False, False, False]
    assert [1 in each for each in found.values()] == [False, False, True, False]
    assert 2 in found["NC"]
