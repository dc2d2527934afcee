import pandas as pd
import pytest

from bench.chem import audit as audit_module
from bench.chem.audit import NEAR_LISTED, audit

IBUPROFEN = "CC(C)Cc1ccc(cc1)C(C)C(O)=O"
TOSYLATE = ".Cc1ccc(cc1)S(O)(=O)=O"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))


def test_every_form_of_a_test_compound_is_overlap_and_an_isomer_is_near():
    train = {
        "salt": "CC(C)Cc1ccc(cc1)C(C)C([O-])=O.[Na+]",
        "enantiomer": "CC(C)Cc1ccc(cc1)[C@H](C)C(O)=O",
        "meta isomer": "CC(C)Cc1cccc(c1)C(C)C(O)=O",
        "far isomer": "CCCCCCOC(=O)c1ccccc1",
        "homologue": "CC(C)Cc1ccc(cc1)C(CC)C(O)=O",
    }
    found = audit(pd.Series(train), pd.Series({"drug": IBUPROFEN, "other": "CCCCO"}))
    assert found.overlap == [("drug", "salt"), ("drug", "enantiomer")]
    assert found.n_overlap == 1
    assert found.near_neighbours == [("drug", "meta isomer")]


def test_a_shared_counter_ion_makes_nothing_near():
    found = audit(pd.Series({"a": "CN(C)C" + TOSYLATE}), pd.Series({"b": "CCCN" + TOSYLATE}))
    assert found.overlap == found.near_neighbours == []


def test_only_the_nearest_isomers_are_listed():
    alcohols = {f"{n}-ol": f"{'C' * (n - 1)}C(O){'C' * (20 - n)}" for n in range(2, 10)}
    found = audit(pd.Series(alcohols), pd.Series({"10-ol": f"{'C' * 9}C(O){'C' * 10}"}))
    assert len(found.near_neighbours) == NEAR_LISTED
    assert ("10-ol", "2-ol") not in found.near_neighbours


def test_unreadable_and_empty_input_match_nothing():
    test = pd.Series({"drug": IBUPROFEN, "bad": "C("})
    assert audit(pd.Series({"x": "not a SMILES", "y": ""}), test).overlap == []
    assert audit(pd.Series([], dtype=str), test).overlap == []


def test_the_cache_goes_by_ids_and_structures(monkeypatch):
    test = pd.Series({"t": "CCO"})
    assert audit(pd.Series({"a": "OCC"}), test).overlap == [("t", "a")]
    assert audit(pd.Series({"b": "OCC"}), test).overlap == [("t", "b")]
    assert audit(pd.Series({"a": "NCC"}), test).overlap == []
    monkeypatch.setattr(audit_module, "_audit", None)
    assert audit(pd.Series({"a": "OCC"}), test).overlap == [("t", "a")]
