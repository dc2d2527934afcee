"""A changed input never reuses an old fit, and a secret never reaches a record."""

import shutil
import sys
from pathlib import Path

import pytest

from bench import records
from bench.errors import InputError
from bench.records.attempts import read_attempts, read_failures
from bench.runs import jobs
from bench.runs.recipe import Recipe

MODEL = """
import numpy as np
{top}

class Constant:
    def __init__(self, source=None):
        self.source = source

    def fit(self, X, y):
        self.value = {value}

    def predict(self, X):
        return np.full(len(X), float(self.value))
"""
ON_PATH = "import sys, pathlib\nsys.path.insert(0, str(pathlib.Path(__file__).parent / 'lib'))\n"
CASES = {  # the top of the module, its value, the YAML's `source`, the edited file and its text
    "sys.path": (ON_PATH + "import helper", "helper.X", "null", "mine/lib/helper.py", "X = {}"),
    "__init__": ("import lab.empty", "lab.X", "null", "mine/lab/__init__.py", "X = {}"),
    "get_method": (
        "",
        "self.source()",
        "{_target_: hydra.utils.get_method, path: terms.value}",
        "mine/terms.py",
        "def value(): return {}",
    ),
    "weights": ("", "np.loadtxt(self.source)", "weights.txt", "weights.txt", "{}"),
    "folder": ("", "np.loadtxt(self.source + '/w')", "checkpoint", "checkpoint/w", "{}"),
    "named in code": ("", "np.loadtxt('weights.txt')", "null", "weights.txt", "{}"),
    "untraceable": (
        "import importlib",
        "importlib.import_module(self.source).X",
        "plugin",
        "mine/plugin.py",
        "X = {}",
    ),
}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.fixture
def mine(toy, tmp_path, monkeypatch):
    """Runs with a config folder that the test may edit."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    shutil.copytree(toy.folder, "mine")
    return lambda *words: jobs.run(["task=toy", *words], Path("mine"))


@pytest.mark.parametrize("case", CASES)
def test_an_edit_is_fitted_anew(mine, case, caplog):
    top, value, source, edited, text = CASES[case]
    write("mine/constant.py", MODEL.format(top=top, value=value))
    write("mine/lab/empty.py", "")
    yaml = f"_target_: constant.Constant\nsource: {source}\n"
    write("mine/model/constant.yaml", yaml)

    def predicted(number):
        write(edited, text.format(number))
        outcome = mine("model=constant", "featurizer=atoms")
        assert outcome.folder, outcome.reason
        return outcome.status, records.read_predictions(outcome.folder)["prediction"].iloc[0]

    assert [predicted(1), predicted(22)] == [("done", 1), ("done", 22)]
    traced = case != "untraceable"
    assert predicted(22) == ("stored" if traced else "done", 22)
    assert ("cannot be traced" in caplog.text) != traced


def test_force_fits_again(toy, fits):
    first, forced = toy.run(), toy.run("force=true")
    assert (forced.status, forced.run_id, fits()) == ("done", first.run_id, 2)


@pytest.mark.parametrize("name", [records.PREDICTIONS, records.VALIDATION])
def test_a_truncated_file_is_not_a_finished_run(toy, name):
    file = toy.run("protocol=thirds").folder / name
    whole = file.read_text()
    file.write_text(whole[:-4])
    assert toy.run("protocol=thirds").status == "done"
    assert file.read_text() == whole


@pytest.mark.parametrize("broken", ["alpha: [1", "alpha: ${nowhere}", None])
def test_a_broken_yaml_withdraws_its_runs_until_it_is_mended(mine, broken):
    good = mine("model=noisy")
    mine("model=mean")
    file = Path("mine/model/noisy.yaml")
    text = file.read_text()
    file.write_text(text.replace("alpha: 1.0", broken)) if broken else file.unlink()
    with pytest.raises(InputError):
        mine("model=noisy")
    assert [failure.name for failure in read_failures(Path("results"))] == ["noisy / atoms / Toy"]
    file.write_text(text)
    assert mine("model=noisy").status == "stored"
    assert good.run_id in {attempt.run_id for attempt in read_attempts(Path("results"))}
    assert not read_failures(Path("results"))


def test_a_typing_error_withdraws_nothing(toy):
    toy.run()
    for word in ("sed=1", "model.alhpa=2", "featurizer=atms"):
        with pytest.raises(InputError):
            toy.run(word)
    assert not read_failures(toy.results)


def test_values_from_the_environment_are_not_stored(mine, monkeypatch, new_cache):
    new_cache()
    monkeypatch.setenv("TOKEN", "hunter2-secret")
    file = Path("mine/model/noisy.yaml")
    file.write_text(file.read_text().replace("fault: null", "fault: Bearer ${oc.env:TOKEN}"))
    words = ["model=noisy", "featurizer.atoms.victim=${model.fault}"]
    record = records.read_record(mine(*words).folder)
    refused = mine("model=noisy", "+model.only_for=[${oc.env:TOKEN}]")
    assert refused.status == "skipped"
    stored = [path for path in Path("results").rglob("*") if path.is_file()]
    assert not [path for path in stored if "hunter2" in path.read_text()]
    assert record.run.config["model"]["fault"] == "Bearer ${oc.env:TOKEN}"
    assert Recipe.from_record(record).estimator["fault"] == "Bearer hunter2-secret"
