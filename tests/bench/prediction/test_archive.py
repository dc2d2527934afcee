import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge
from sklearn.tree import DecisionTreeRegressor

import bench
from bench.cli import main
from bench.errors import InputError
from bench.prediction import state

NEW = ["OCCc1ccccc1", "NCCCC1CCOC1", "no molecule"]
OWN = """
from bench.contracts import Featurizer
from sklearn.linear_model import Ridge

from own_helper import SHIFT

class Shifted(Ridge):
    def predict(self, X):
        return super().predict(X) + SHIFT

class Size(Featurizer):
    columns = ("atoms",)

    def featurize(self, mol):
        return [mol.GetNumAtoms()]
"""


@pytest.fixture(scope="module")
def saved(forest):
    assert main(["export", forest.run_id, "--out", "forest.qspr"]) == 0
    return Path("forest.qspr")


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(path, member, change):
    files = contents(path)
    values = json.loads(files[member])
    files[member] = json.dumps(change(values)).encode()
    with zipfile.ZipFile("edited.qspr", "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return "edited.qspr"


def alone(tmp_path, *words):
    """`bench predict` with no cache, data or results, then the modules that it imported."""
    script = "import sys; from bench.cli import main; s = main(); print(*sys.modules); sys.exit(s)"
    with pytest.MonkeyPatch.context() as patch:
        for name in ("BENCH_CACHE", "BENCH_DATA", "BENCH_MIRROR"):
            patch.setenv(name, str(tmp_path / "nothing"))
        command = [sys.executable, "-c", script, "predict", *words, "--molecule", *NEW]
        done = subprocess.run([*command, "--out", "o.csv"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return pd.read_csv(tmp_path / "o.csv"), set(done.stdout.decode().split())


def test_the_file_alone_predicts_as_the_run_does_and_imports_little(forest, saved, tmp_path):
    out, modules = alone(tmp_path, str(saved.absolute()))
    expected = bench.load_model(forest.run_id).predict(NEW)
    numbers = ["prediction", "lower", "upper", "similarity"]
    pd.testing.assert_frame_equal(out[numbers], expected[numbers], atol=1e-6, rtol=0)
    assert not {"bench.runs", "skops", "optuna", "lightgbm", "matplotlib"} & modules
    assert not (tmp_path / "nothing").exists()


@pytest.mark.parametrize(
    ("name", "expected"),
    [("rf", [-1.24782097, -1.08161848]), ("extra_trees", [-1.24782097, -1.20361451])],
)
def test_a_forest_of_format_1_predicts_as_when_it_was_saved(name, expected):
    model = bench.load_model(Path(__file__).parents[2] / "fixtures/saved_v1" / f"{name}.qspr")
    assert model.predict(NEW[:2])["prediction"].tolist() == expected


def test_it_holds_no_training_structure_and_says_what_it_holds(forest, saved):
    text = b"".join(contents(saved).values())
    assert not any(
        each.encode() in text for each in bench.load_data("made_up", part="train")["smiles"]
    )
    model = bench.load_model(saved)
    assert [note for note in model.about.notes if "fingerprints" in note] == model.about.notes
    assert (
        model.about.scores["rmse"]
        == json.loads((forest.folder / "record.json").read_text())["scores"]["rmse"]
    )
    bare = bench.load_model(model.save("bare.qspr", fingerprints=False))
    assert not bare.about.notes and bare.domain.fingerprints is None
    [row] = bare.predict(NEW[0]).itertuples()
    assert row.lower < row.prediction < row.upper and np.isnan(row.similarity)


def test_a_model_that_needs_its_training_rows_says_so(forest, run, caplog):
    Path("near/model").mkdir(parents=True)
    Path("near/model/svr.yaml").write_text("_target_: sklearn.svm.SVR\n")
    run_id = run("made_up", "model=svr", "featurizer=molan", config_dir=Path("near")).run_id
    assert main(["export", run_id, "--out", "svr.qspr"]) == 0
    assert "cannot work without its training rows" in caplog.text
    assert bench.load_model("svr.qspr").predict(NEW).equals(bench.load_model(run_id).predict(NEW))


def test_all_data_learns_the_test_rows_and_has_no_score(forest, saved, caplog):
    assert main(["export", forest.run_id, "--all-data", "--out", "all.qspr"]) == 0
    assert "no test score of its own" in caplog.text
    whole, test = bench.load_model("all.qspr"), bench.load_data("made_up", part="test")
    assert whole.about.all_data and whole.about.scores is None and whole.about.n_train == 1000
    new, old = (each.predict(test) for each in (whole, bench.load_model(saved)))
    assert (new["similarity"] == 1).all() and new["lower"].notna().all()
    errors = [(each["prediction"] - test["value"]).abs().mean() for each in (new, old)]
    assert errors[0] < 0.7 * errors[1]


def test_a_damaged_file_is_refused_by_name(saved):
    data = saved.read_bytes()
    middle = len(data) // 2
    flipped = data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]
    for damaged in (b"", b"smiles\nC\n", data[:middle], flipped):
        Path("broken.qspr").write_bytes(damaged)
        with pytest.raises(InputError, match=r"broken\.qspr is damaged"):
            bench.load_model("broken.qspr")
    with pytest.raises(InputError, match=r"Cannot read absent\.qspr"):
        bench.load_model("absent.qspr")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2, "task": None}, "version 2 of the format"),
        ({"known": {"CCO": 1.0}}, "does not repeat its known predictions"),
        ({"known": {"CCO": 1.0}, "versions": {"rdkit": "2020.3"}}, "written with rdkit 2020.3"),
        ({"featurizers": {"ecfp": {"_target_": "os.getcwd"}}}, r"os\.getcwd.*--trust"),
        ({"featurizers": {"a": {"b": [{"_target_": "bench.cli.main"}]}}}, r"cli\.main.*--trust"),
        ({"featurizers": {"ecfp": {"bits": "${oc.env:HOME}"}}}, "interpolation"),
    ],
)
def test_an_edited_description_is_refused(saved, change, message):
    with pytest.raises(InputError, match=rf"edited\.qspr .*{message}"):
        bench.load_model(edited(saved, "model.json", lambda about: about | change))


@pytest.mark.parametrize(
    ("node", "message"),
    [
        ({"object": ["pathlib.PurePosixPath", {"dict": []}]}, "no class of a built-in"),
        ({"object": ["bench.baselines.models.forest.partial", {"dict": []}]}, "no class of a"),
        ({"object": ["bench.baselines.models.command.Command", {"dict": []}]}, "--trust"),
        ({"dict": [["_target_", "os.getcwd"]]}, "--trust"),
        ({"pickle": "0.npy"}, "--trust"),
    ],
)
def test_fitted_values_cannot_name_other_code(saved, node, message):
    file = edited(saved, "fitted/state.json", lambda _: {"dict": [["estimator", node]]})
    with pytest.raises(InputError, match=message):
        bench.load_model(file)


def test_an_id_stays_text(saved):
    model = bench.load_model(saved)
    odd = replace(model, domain=replace(model.domain, ids=["${id}"] * len(model.domain.ids)))
    assert bench.load_model(odd.save("odd.qspr")).predict("CCO")["nearest"][0] == "${id}"


def test_a_tree_that_points_outside_itself_is_refused():
    X, y = np.arange(80.0).reshape(40, 2), np.arange(40.0)
    tree = DecisionTreeRegressor().fit(X, y)
    boosted = HistGradientBoostingRegressor(max_iter=2).fit(X, y)
    for model in (tree, boosted):
        assert (state.loads(state.dumps(model)).predict(X) == model.predict(X)).all()
    tree.tree_.children_left[0] = boosted._predictors[0][0].nodes["feature_idx"][0] = 1000
    for model in (tree, boosted):
        with pytest.raises(ValueError, match="outside itself"):
            state.loads(state.dumps(model))


def test_a_users_own_code_travels_in_the_file_and_needs_trust(forest, run, tmp_path):
    for group in ("model", "featurizer"):
        Path("own", group).mkdir(parents=True)
    Path("own/own_code.py").write_text(OWN)
    Path("own/own_helper.py").write_text("SHIFT = 7\n")
    Path("own/model/shifted.yaml").write_text("_target_: own_code.Shifted\n")
    Path("own/featurizer/size.yaml").write_text("size: {_target_: own_code.Size}\n")
    outcome = run("made_up", "model=shifted", "featurizer=[size,ecfp]", config_dir=Path("own"))
    model = bench.load_model(outcome.run_id)
    expected, file = model.predict(NEW), model.save(tmp_path / "own.qspr")
    shutil.rmtree("own")
    with pytest.raises(InputError, match=r"own\.qspr would run code .*--trust"):
        bench.load_model(file)
    out, _ = alone(tmp_path, "own.qspr", "--trust")
    np.testing.assert_allclose(out["prediction"], expected["prediction"], atol=1e-6)


def test_export_writes_nothing_but_a_qspr_file(forest):
    Path("data.csv").write_text("kept")
    assert main(["export", forest.run_id, "--out", "data.csv"]) == 2
    assert Path("data.csv").read_text() == "kept"


@pytest.mark.parametrize("estimator", [Ridge(), LGBMRegressor(n_estimators=5, verbosity=-1)])
def test_an_estimator_object_needs_no_trust(forest, estimator):
    result = bench.run(task="made_up", featurizer="ecfp", model=estimator)
    model = bench.load_model(result.model.save("object.qspr"))
    assert model.predict(NEW).equals(result.model.predict(NEW))


def test_an_outside_program_needs_trust_and_a_secret_stays_out(forest, run, monkeypatch):
    script = str(Path(__file__).parents[2] / "fixtures" / "program" / "carbons.py")
    config = {
        "_target_": "bench.baselines.models.command.Command",
        "features": {},
        "train_command": [sys.executable, "${oc.env:BENCH_SCRIPT}", "train", "{train}", "{model}"],
        "predict_command": [
            *(sys.executable, "${oc.env:BENCH_SCRIPT}", "predict"),
            *("{model}", "{test}", "{predictions}"),
        ],
    }
    Path("outside/model").mkdir(parents=True)
    Path("outside/model/carbons.yaml").write_text(json.dumps(config))
    monkeypatch.setenv("BENCH_SCRIPT", script)
    original = bench.load_model(run("made_up", "model=carbons", config_dir=Path("outside")).run_id)
    with pytest.raises(InputError, match="--trust"):
        bench.load_model(original.save("outside.qspr"))
    again = bench.load_model("outside.qspr", trust=True).save("again.qspr")
    assert not any(script.encode() in data for data in contents(again).values())
    assert not any(name.endswith(".pickle") for name in contents(again))
    assert bench.load_model(again, trust=True).predict(NEW).equals(original.predict(NEW))
