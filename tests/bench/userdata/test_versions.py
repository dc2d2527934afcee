"""A set that grows, or is corrected, keeps its sides and its old versions."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import bench
from bench import catalog
from bench.cli import main
from bench.clustering.scaffolds import scaffolds
from bench.errors import InputError
from bench.userdata import store, versions
from bench.userdata.auditing import audit_data

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "registered"
CORES = ["c1ccccc1", "c1ccncc1", "C1CCCCC1", "c1ccsc1", "C1CCOC1", "C1CC1", "C1CCC1", "C1CCCC1"]
SMILES = [f"{group}{'C' * n}{core}" for n in (1, 2) for group in "NOF" for core in CORES]
ROWS = pd.DataFrame({"id": [f"m{n}" for n in range(48)], "smiles": SMILES, "mp": range(20, 260, 5)})


def molecules(version=None):
    return store.read_part("mine", "molecules", version).set_index("id")


@pytest.mark.parametrize("split", ["random", "scaffold", "butina"])
def test_appending_remembers_the_choices_and_moves_no_compound(split):
    bench.add_data(ROWS[:24], "mine", unit="C", split=split, test_fraction=0.25)
    salts = ROWS[:8].assign(
        id=lambda rows: rows["id"] + " HCl", smiles=lambda rows: rows["smiles"] + ".Cl"
    )
    report = bench.add_data(pd.concat([ROWS[24:], salts]), "mine", append=True)
    old, new = molecules(1), molecules()
    assert new.loc[old.index].equals(old)
    assert list(new.loc[salts["id"], "side"]) == list(old["side"][:8])
    assert (new["side"] == "test").mean() == pytest.approx(0.25, abs=0.02)
    assert new.loc["m47", "value"] == 528.15
    assert list(report.changes["change"]) == ["added"] * 32
    if split == "scaffold":
        assert new.groupby(scaffolds(new["smiles"]))["side"].nunique().max() == 1


def test_a_corrected_file_says_what_changed_and_old_rows_load_by_their_hash(tmp_path, capsys):
    first = bench.add_data(ROWS[:20], "mine", unit="C").benchmark
    corrected = ROWS[1:23].iloc[::-1].copy()
    corrected.loc[5, "mp"] = 99
    corrected.loc[6, "smiles"] = "C1CCC1CN"  # the same molecule
    corrected.to_csv(path := tmp_path / "corrected.csv", index=False)
    command = ["data", "add", str(path), "--name", "mine"]
    assert main(command) == 2
    assert "--replace (3 molecules added" in capsys.readouterr().err
    assert main([*command, "--replace"]) == main([*command, "--replace"]) == 0
    said = capsys.readouterr().out
    assert "318.15 to 372.15" in said and "id m0: removed" in said
    assert "Version 2: 3 molecules added" in said and "1 changed, 1 removed" in said

    for side in (first.train, first.test):
        assert versions.dataset_at(side.ref).rows.equals(side.rows)
    assert versions.dataset_at(first.test.ref.model_copy(update={"hash": "0"})) is None
    assert bench.load_data("mine", version=1)["id"].tolist() == first.test.rows.index.tolist()
    assert list(versions.rows_since(first.test.ref, first.train.ref).rows.index) == [
        "m22",
        "m21",
        "m20",
    ]

    bench.add_data(ROWS[:23], "mine", replace=True, seed=5)
    assert molecules(3)["side"][:20].equals(molecules(1)["side"])


def test_a_redrawn_structure_keeps_the_side_of_its_id():
    bench.add_data(ROWS[:20], "mine")
    bench.add_data(ROWS[:20].assign(smiles=SMILES[20:40]), "mine", replace=True)
    assert molecules(2)["side"].equals(molecules(1)["side"])


def test_an_export_that_has_grown_doubles_no_measurement():
    rows = ROWS.drop(columns="id")
    bench.add_data(rows[:10], "mine")
    assert bench.add_data(rows[:10], "mine", append=True).version == 1
    report = bench.add_data(pd.concat([rows[8:12], rows[:1].assign(mp=30)]), "mine", append=True)
    assert molecules()["value"].to_dict() == {"1": 25} | {
        str(n + 1): 20 + 5 * n for n in range(1, 12)
    }
    assert list(report.changes["detail"]) == ["20 to 25", "70", "75"]
    assert "2 skipped: 2 in the set already" in report.account


def test_a_later_file_cannot_move_a_compound_by_marking_it():
    bench.add_data(ROWS[:4].assign(split=["train", "train", "test", "test"]), "mine")
    marks = ["test", "train", "train", "test", "test"]
    report = bench.add_data(ROWS[:5].assign(split=marks), "mine", replace=True)
    assert list(molecules()["side"]) == ["train", "train", "test", "test", "test"]
    assert "2 changed: 2 side" in report.account


def test_a_split_by_date_keeps_its_day():
    bench.add_data(
        ROWS[:4].assign(date=["2020", "2021", "2022", "2023"]), "mine", date_column="date"
    )
    later = ROWS.loc[[0, 4, 5]].assign(mp=1, date=["2024", "2024", "2019"])
    bench.add_data(later, "mine", append=True)
    assert list(molecules().query("side == 'test'").index) == ["m3", "m4"]
    assert molecules().loc[["m0", "m5"], "value"].tolist() == [20, 1]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[10:].rename(columns={"mp": "melts"}), "--unit"),
        (ROWS[10:].assign(property="mp, onset"), "'mp, onset', and the set holds 'mp'"),
    ],
)
def test_rows_of_another_kind_are_not_appended(rows, message):
    bench.add_data(ROWS[:10].assign(property="mp"), "mine", unit="C")
    with pytest.raises(InputError, match=message):
        bench.add_data(rows, "mine", append=True)
    assert len(store.read_history("mine")) == 1


def test_a_set_in_format_1_opens_whole_and_can_grow(data_folder):
    assert "sample" not in catalog.names("task")
    shutil.copytree(FORMAT_1, data_folder)
    report = audit_data("sample")
    old = report.benchmark
    assert old.test.rows["value"].to_dict() == {"base": 193.15, "1E5": 278.65}
    assert list(old.train.rows.index) == ["007", "007 (row 8)", "row 9"]
    assert (old.test.ref.hash[:12], old.train.ref.hash[:12]) == ("e16f20ba1087", "10a09d66876b")
    assert old.task.property == "melting_point" and len(report.findings) == 12
    assert "=A1" in set(report.findings["id"])

    grown = bench.add_data(ROWS[:5], "sample", unit="C", append=True)
    assert list(grown.changes["change"]) == ["added"] * 5
    assert grown.findings.query("action == 'rejected'")["row"].tolist() == [10, 11, 12]
    assert versions.dataset_at(old.train.ref).rows.equals(old.train.rows)
