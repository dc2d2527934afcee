import io
import itertools

import pandas as pd
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import bench
from bench import catalog
from bench.chem.identity import loose_keys
from bench.cli import main
from bench.errors import DataUnavailable
from bench.userdata import store

NUMBERS = itertools.count()
CLEAN = "smiles,mp\n" + "".join(f"{'C' * n}O,{10 * n}\n" for n in range(1, 11))
MESSY = """Melting points

id,smiles,mp,split,date
007,CCO,10,train,2020-01-01
NA,OCC,12,train,2020-02-01
=A1,C(C)O,90,train,2020-02-01
salt,CCN.Cl,121-123,train,2020-03-01
007,CCCC,ca. 5,valid,2020-04-01
,CCCCC,6,train,2020-05-01
bound,CCCCCC,>300,train,2020-06-01
dec,CCCCCCC,210 (dec),train,2020-06-01
space,CC O,1,test,2020-06-01
base,CCN,-80,test,2021-01-01
1E5,c1ccccc1,5.5,Test,2021-02-01
"""


def values_of(name="mine"):
    return store.read_part(name, "molecules").set_index("id")["value"].to_dict()


def test_every_row_is_accounted_for(add, capsys, caplog):
    assert add(MESSY, "--target", "MP", "--unit", "°C") == 0
    data = catalog.load_benchmark("mine")
    train = {"007": 285.15, "007 (row 8)": 278.15, "row 9": 279.15, "bound": 573.15}
    assert data.train.rows["value"].to_dict() == train
    assert "".join(data.train.rows["relation"]) == "===>"
    assert data.test.rows["value"].to_dict() == {"base": 193.15, "1E5": 278.65}
    assert (data.task.property, data.task.given_unit) == ("melting_point", "°C")
    assert (data.task.unit, data.task.metric, data.task.tolerance) == ("K", "mae", 30)
    assert "without 1 of the file's test rows" in data.test.label
    assert "row 12, id space: rejected" in caplog.text
    assert "2 rejected: 1 bad structure, 1 decomposition" in capsys.readouterr().out
    assert list(store.load_replicates("mine").query("id == '007'")["value"]) == [
        283.15,
        285.15,
        363.15,
    ]

    assert main(["data", "audit", "mine"]) == 0
    audit = capsys.readouterr().out
    for line in (
        "row 4, id 007: conflict: rows 4, 5, 6 disagree, from 283.15 to 363.15 K",
        "row 6, id =A1: merged: the same structure as row 4",
        "row 7, id salt: changed: '121-123' is taken as 395.15 K",
        "row 7, id salt: withheld: the same compound as test row 13",
        "Leaks: 0",
    ):
        assert line in audit


def test_qualified_values_can_be_kept(add):
    assert add(MESSY, "--target", "mp", "--unit", "C", "--keep-qualified") == 0
    assert (values_of()["bound"], values_of()["dec"]) == (573.15, 483.15)
    assert "relation" not in store.load_rows("mine", "train")


def test_a_split_by_date_trains_on_the_past_and_tests_on_new_compounds(add):
    assert add(MESSY, "--target", "mp", "--split", "date") == 0
    data = catalog.load_benchmark("mine")
    assert list(data.test.rows.index) == ["bound", "1E5"]
    assert data.train.rows.loc["salt", "smiles"] == "CCN.Cl"
    assert list(store.load_log("mine").query("action == 'withheld'")["id"]) == ["base"]


FORMS = ["CCN", "NCC", "CCN.Cl", "Oc1ccccn1", "O=c1cccc[nH]1", "C[C@H](F)O", "C[C@@H](F)O", "C(C"]
row = st.tuples(
    st.sampled_from(["a", "b", "", "row 9"]),
    st.sampled_from(FORMS),
    st.sampled_from(["1", "80", ">3", "2-4", ""]),
    st.sampled_from(["train", "test", "valid", ""]),
    st.sampled_from(["2019", "2021", "2023", "soon"]),
)


@pytest.mark.parametrize("split", ["file", "date", "random"])
@settings(
    max_examples=3,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(
    files=st.lists(
        st.tuples(st.lists(row, min_size=4, max_size=10), st.booleans()), min_size=2, max_size=3
    )
)
def test_no_series_of_files_leaks_loses_a_row_or_moves_a_compound(split, files):
    name, sides, total = f"set{next(NUMBERS)}", {}, 0
    for turn, (drawn, append) in enumerate(files):
        rows = [
            ("x", "CCCl", str(turn), "train", "2018"),
            *((f"y{n}", "C" * n + "Br", "2", "test", "2024") for n in range(1, 7)),
            *drawn,
        ]
        frame = pd.DataFrame(rows, columns=["id", "smiles", "y", "split", "date"])
        how = {"append": True} if append and turn else {"replace": True}
        report = bench.add_data(frame, name, target="y", split=split, **how)
        total = total * ("append" in how) + len(rows)
        molecules = store.read_part(name, "molecules")
        gone = report.findings.query("action in ['merged', 'rejected', 'withheld', 'skipped']")
        assert report.leaks.overlap == []
        assert molecules["id"].is_unique and len(molecules) + len(gone) == total
        for compound, side in zip(loose_keys(molecules["smiles"]), molecules["side"], strict=True):
            assert sides.setdefault(compound, side) == side


def test_units_and_relations_in_columns_of_their_own(add, capsys):
    text = "id,smiles,Relation,y,Units\na,C,'=',10,mM\nb,N,=,10,uM\nc,O,'>',10,uM\nd,F,,1,%\n"
    assert add(text, "--unit", "mM") == 2
    assert "several units" in capsys.readouterr().err
    assert add(text, "--unit", "units") == 0
    assert values_of() == {"a": -2, "b": -5, "c": -5}


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("smiles,mp,mass\nC,1,16\nN,2,17\n", [], "--target: 'mp', 'mass'"),
        (CLEAN, ["--target", "bp"], "'smiles', 'mp'"),
        (CLEAN, ["--split", "date"], "--date-column"),
        (CLEAN, ["--split", "scaffold"], "No molecule is left"),
        (CLEAN, ["--test-fraction", "30"], "between 0 and 1"),
        (CLEAN, ["--unit", "furlongs"], "--keep-unit"),
        (CLEAN.replace("O,", "O,-"), ["--unit", "mol/L"], "log mol/L"),
        ("smiles,y\nethanol,1\n", [], "row 2: the SMILES is not valid"),
        ("smiles,y\nC,high\n", ["--target", "y"], "row 2: the value is not a number"),
        ("smiles,y,split\nC,1,train\nN,2,tset\n", [], "row 3: 'tset'"),
        ("smiles,y,split\nC,1,\nN,2,\n", [], "the split is empty"),
        ("smiles,y\nC,1\n", [], "No molecule is left"),
        (CLEAN, ["--append"], "no set 'mine' to append to"),
        (CLEAN, ["--target", "mp", "--also", "MP"], "is the target"),
        (CLEAN, ["--unit", "C", "--property", "solubility"], "converts to log mol/L"),
    ],
    ids=range(15),
)
def test_bad_input_is_named_and_stores_nothing(add, capsys, data_folder, text, flags, message):
    assert add(text, *flags) == 2
    assert message in capsys.readouterr().err
    assert not data_folder.exists()


@pytest.mark.parametrize("name", ["007", "null", "a b", "../up", "Melting_Point", "all"])
def test_a_name_that_would_mislead_is_refused(add, data_folder, name):
    assert add(CLEAN, name=name) == 2
    assert not data_folder.exists()


def test_other_content_needs_replace_and_spares_the_users_files(add, data_folder):
    assert add(CLEAN) == add(CLEAN.replace(",", ";")) == 0
    before = values_of()
    (data_folder / "mine" / "notes.csv").write_text("keep")
    assert add(CLEAN, "--unit", "C") == add(CLEAN, name="MINE") == 2
    assert values_of() == before
    assert add(CLEAN, "--unit", "C", "--replace") == 0
    assert catalog.load_benchmark("mine").task.unit == "K"
    assert len(list((data_folder / "mine").glob("*.csv"))) == 6  # the logs are equal
    assert (data_folder / "mine" / "notes.csv").read_text() == "keep"


def test_a_folder_that_is_not_ours_is_left_alone(add, data_folder):
    (data_folder / "mine").mkdir(parents=True)
    (data_folder / "mine" / "manifest.json").write_text("theirs")
    assert add(CLEAN, "--replace") == 2
    assert (data_folder / "mine" / "manifest.json").read_text() == "theirs"


@pytest.mark.parametrize("text", ["${oc.env:HOME}", "\\${x", "???"])
def test_users_text_is_no_interpolation(add, text):
    assert add(CLEAN.replace("mp", text), "--unit", text, "--keep-unit") == 0
    task = catalog.load_benchmark("mine").task
    assert task.quantity == task.unit == text.replace("${", "$ {").replace("???", "?")


def test_a_damaged_set_breaks_no_other(add, data_folder, caplog):
    for name in ("sound", "cut", "edited", "newer"):
        add(CLEAN, name=name)
    (data_folder / "cut" / "manifest.json").write_text("{")
    (data_folder / "newer" / "manifest.json").write_text('{"schema_version": 3}')
    next((data_folder / "edited").glob("molecules-*")).write_text("id\n")
    assert len(catalog.load_benchmark("sound").train.rows) == 7
    assert "--name cut --replace" in caplog.text and "Upgrade" in caplog.text
    with pytest.raises(DataUnavailable, match="has been changed"):
        catalog.load_benchmark("edited")
    for name in ("cut", "edited"):
        assert add(CLEAN, "--replace", name=name) == 0
        assert values_of(name) == values_of("sound")


def test_export_gives_either_side(add, capsys):
    add(MESSY, "--target", "mp")
    capsys.readouterr()
    assert main(["data", "export", "mine"]) == 0
    assert (
        capsys.readouterr().out
        == "id,smiles,value,relation\nbase,CCN,-80.0,=\n1E5,c1ccccc1,5.5,=\n"
    )
    assert main(["data", "export", "mine", "--part", "train"]) == 0
    assert capsys.readouterr().out.startswith("id,smiles,value,relation\n007,C(C)O,12.0,=\n")


@pytest.mark.public_data
def test_built_in_sets_are_fetched_audited_and_exported(capsys):
    def exported(*arguments):
        capsys.readouterr()
        assert main(["data", "export", *arguments]) == 0
        return pd.read_csv(io.StringIO(capsys.readouterr().out))

    assert main(["data", "fetch", "solubility_tight"]) == 0
    assert main(["data", "audit", "d300"]) == 0
    assert "Leaks: 0" in capsys.readouterr().out
    assert (len(exported("solubility_tight")), len(exported("d300"))) == (100, 300)
    assert len(exported("melting_point", "--train", "butina_0.4")) == 2274
    assert main(["data", "export", "melting_point"]) == 2
    assert "--train" in capsys.readouterr().err


def test_data_that_cannot_be_had_is_named(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    assert main(["data", "fetch", "melting_point"]) == 1
    assert "BENCH_MIRROR" in caplog.text
