import numpy as np
import pandas as pd
import pytest

from bench.chem.parse import parse_smiles, parsing_once
from bench.featurizing import computing, featurize, featurize_here, forget

ROWS = pd.DataFrame({"smiles": ["CCO", "OCCc1ccccc1", "CC O", "CCO", "C"]}, list("abcde"))


@pytest.fixture
def atoms(toy, monkeypatch):
    monkeypatch.syspath_prepend(toy.folder)
    return lambda **options: {"atoms": {"_target_": "toy_models.Atoms", **options}}


def test_each_molecule_is_computed_once(atoms, new_cache, tmp_path, monkeypatch):
    new_cache()
    log = tmp_path / "log"
    monkeypatch.setenv("BENCH_TOY_FEATURE_LOG", str(log))
    featurize(atoms(), ROWS[:2])
    features, failures = featurize(atoms(), ROWS)
    assert len(log.read_text().split()) == 3
    assert list(features.rows.index) == list("abde")
    np.testing.assert_array_equal(features.matrix()[:, 0], [3, 9, 3, 1])
    assert list(failures) == ["c"]


@pytest.mark.parametrize(("fault", "cause"), [("segfault", "segmentation"), ("stall", "CPU time")])
def test_a_molecule_that_crashes_or_stalls_costs_only_itself(atoms, monkeypatch, fault, cause):
    monkeypatch.setattr(computing, "CPU_SECONDS_PER_MOLECULE", 0.5)
    features, failures = featurize(atoms(fault=fault), ROWS)
    assert list(features.rows.index) == list("ade")
    assert cause in failures["b"]


def test_forgotten_features_are_computed_again(atoms, new_cache, tmp_path, monkeypatch):
    new_cache()
    monkeypatch.setenv("BENCH_TOY_FEATURE_LOG", str(log := tmp_path / "log"))
    featurize(atoms(), ROWS[:2])
    forget(atoms()["atoms"])
    featurize(atoms(), ROWS[:2])
    assert len(log.read_text().split()) == 4


def test_a_featurizer_may_take_many_molecules_at_once():
    class Sizes:
        kind, columns = "table", ("atoms", "company")

        def featurize_many(self, mols):
            return [[mol.GetNumAtoms(), len(mols)] for mol in mols]

    features, failures = featurize_here({"sizes": Sizes()}, ROWS)
    np.testing.assert_array_equal(features.matrix(), [[3, 3], [9, 3], [3, 3], [1, 3]])
    assert list(failures) == ["c"]


def test_a_molecule_that_spoils_a_batch_is_the_only_one_lost():
    class Sizes:
        kind, columns = "table", ("atoms",)

        def featurize(self, mol):
            if mol.GetNumAtoms() == 1:
                raise ValueError("too small")
            return [mol.GetNumAtoms()]

        def featurize_many(self, mols):
            return list(map(self.featurize, mols))

    features, failures = featurize_here({"sizes": Sizes()}, ROWS)
    assert features.matrix().ravel().tolist() == [3, 9, 3]
    assert list(failures) == ["c", "e"] and failures["e"] == "sizes: too small"


def test_a_featurizer_that_alters_a_molecule_harms_no_other():
    class Spoiler:
        kind, columns = "table", ("first",)

        def featurize(self, mol):
            element = mol.GetAtomWithIdx(0).GetAtomicNum()
            mol.GetAtomWithIdx(0).SetAtomicNum(99)
            return [element]

    with parsing_once():
        assert parse_smiles("CCO") is parse_smiles("CCO")
        features, _ = featurize_here({"one": Spoiler(), "other": Spoiler()}, ROWS[:1])
    assert features.matrix().tolist() == [[6, 6]]
