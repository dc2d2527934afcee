"""The authors' table, on a made-up file of its layout."""

from dataclasses import replace

import pandas as pd
import pytest

from bench import catalog
from bench.errors import DataUnavailable, InputError
from bench.tasks.solubility import exclusion, original, sources

TABLE = """\
ID,Name,SMILES,Solubility,Dataset,Dataset,Dataset,RDKit,Mordred
ID,Name,SMILES,Solubility,D300,D2999,D5697,MolWt,MolWt
007,Butanol,CCCCO,0.0,True,True,True,74,74
m2,"Hexanol, 1-",CCCCCCO,-1.2,False,TRUE,True,102,102
m3,Octane,CCCCCCCC,-5.2,False,False,True,114,114
m4,Salt,[O-]c1ccccc1.[Na+],0.1,True,True,True,116,116
m5,Enol,C1CCCC=C1O,-0.6,False,True,True,98,98
m6,Broken,C1CC,-1.0,False,False,True,0,0
m7,Unmeasured,CCCCN,,False,False,True,73,73
"""


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    test = pd.DataFrame({"name": ["Phenol", "Ketone"], "smiles": ["Oc1ccccc1", "O=C1CCCCC1"]})
    monkeypatch.setattr(exclusion, "load_test_structures", lambda: test)
    path = tmp_path / sources.ORIGINAL_TABLE.repository / sources.ORIGINAL_TABLE.path
    path.parent.mkdir(parents=True)
    path.write_text(TABLE)
    return path


@pytest.mark.parametrize(
    ("name", "kept", "dropped"),
    [
        ("d300", ["007"], ["m4"]),
        ("d2999", ["007", "m2"], ["m4", "m5"]),
        ("d5697", ["007", "m2", "m3"], ["m4", "m5", "m6", "m7"]),
    ],
)
def test_a_set_is_its_marked_rows_less_the_logged_ones(table, monkeypatch, name, kept, dropped):
    pinned = replace(sources.ORIGINAL_TABLE, checksum=sources.ORIGINAL_TABLE.checksum_of(table))
    monkeypatch.setattr(sources, "ORIGINAL_TABLE", pinned)
    _, train = catalog.data_config(None, f"{name}_original")
    rows = catalog.build(train["rows"])
    assert list(rows.index) == kept
    assert rows["value"].tolist() == [0.0, -1.2, -5.2][: len(kept)]
    assert list(rows.index[rows["trusted"]]) == ["007"]
    assert sorted(catalog.build(train["log"])["id"]) == dropped


def test_the_pin_is_gits_blob_hash_and_another_file_is_refused(table):
    table.write_bytes(b"")
    assert sources.ORIGINAL_TABLE.checksum_of(table) == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    with pytest.raises(DataUnavailable, match="the authors' table"):
        original.load("D300")


def test_repeated_ids_give_way_to_row_numbers(table):
    table.write_text(TABLE.replace("m3", "m2"))
    assert list(original.read(table, "D5697").rows.index) == ["conn_1", "conn_2", "conn_3"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("D2999", "Large", "no column D2999"), ("TRUE", "x", "True or False")],
)
def test_another_layout_is_named(table, old, new, message):
    table.write_text(TABLE.replace(old, new))
    with pytest.raises(InputError, match=message):
        original.read(table, "D2999")
