import logging
import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from bench import records
from bench.cli import main
from bench.prediction import predictor
from bench.prediction.calibration import calibrate
from bench.prediction.inputs import as_inputs
from bench.runs import jobs
from bench.runs.restore import restore
from bench.userdata import sets
from bench.userdata.adding import add_data
from bench.userdata.settings import Settings

DOCS = Path(__file__).parents[3] / "docs"
PICKY = """
import numpy as np
from bench.contracts import Model

class Picky(Model):
    gives_std = True

    def fit(self, X, y):
        self.mean_ = y.mean()
        return self

    def predict(self, X, return_std=False):
        if "CCI" in set(X.rows["smiles"]):
            raise ValueError("no iodine")
        mean = np.where(X.rows["smiles"] == "CCP", np.nan, self.mean_)
        return (mean, X.rows["smiles"].str.len().to_numpy(float)) if return_std else mean
"""


def run(task, *overrides, config_dir=None):
    outcome = jobs.run([f"task={task}", "featurizer=ecfp", *overrides], config_dir)
    assert outcome.run_id, outcome.reason
    return outcome


def register(frame, name, **settings):
    frame.to_csv("rows.csv", index=False)
    add_data("rows.csv", name, Settings(target="mp", unit="C", **settings))


def predict(run_id, text):
    Path("in.csv").write_text(text)
    assert main(["predict", run_id, "in.csv", "--out", "out.csv"]) == 0
    return pd.read_csv("out.csv", dtype={"id": str}, float_precision="round_trip")


@pytest.fixture(scope="module")
def forest(folder, measured):
    register(measured, "made_up", test_fraction=0.5)
    return run("made_up", "model=rf", "model.n_estimators=20")


def test_on_the_test_set_it_repeats_the_run_and_covers_nine_in_ten(forest, monkeypatch):
    monkeypatch.setattr(predictor, "BATCH_ROWS", 190)
    test = sets.export("made_up").sample(frac=1, random_state=0, ignore_index=True)
    out = predict(forest.run_id, test.to_csv(index=False))
    stored = records.read_predictions(forest.folder)["prediction"]
    assert list(out["id"]) == list(test["id"])
    assert list(out["prediction"]) == list(stored[test["id"]])
    assert np.allclose(out["lower"] + out["upper"], 2 * out["prediction"])
    assert 0.85 < test["value"].between(out["lower"], out["upper"]).mean() < 0.96
    assert out["out_of_domain"].mean() < 0.1


def test_each_row_gets_a_value_or_a_reason(forest, monkeypatch, caplog):
    monkeypatch.setattr(predictor, "BATCH_ROWS", 2)
    known = sets.export("made_up", part="train").iloc[0]
    rows = [f"007,{known.smiles}", "007,[SiH3][Ge][SiH3]", "=x,CC O", ",", "b,", f",{'C' * 501}"]
    out = predict(forest.run_id, "\n".join(["id,smiles", *rows]))
    assert list(out.columns) == predictor.COLUMNS
    assert list(out["id"].fillna("")) == ["007", "007", "'=x", "b", ""]
    assert list(out["prediction"].notna()) == [True, True, False, False, False]
    assert list(out["out_of_domain"][:2]) == [False, True]
    assert (out["similarity"][0], out["nearest"][0]) == (1, int(known.id))
    for reason, cause in zip(out["reason"][2:], ["space", "empty", "501 heavy"], strict=True):
        assert cause in reason
    caplog.clear()
    with caplog.at_level(logging.INFO):
        again = predictor.Predictor(restore(forest.run_id, Path("results"))).predict([known.smiles])
    assert again["upper"][0] == out["upper"][0]
    assert "Calibrating" not in caplog.text


def test_the_input_is_never_overwritten(forest):
    Path("in.csv").write_text("smiles\nC\n")
    Path("link.csv").symlink_to("in.csv")
    for out in ("in.csv", "link.csv", ".", "out.xlsx"):
        assert main(["predict", forest.run_id, "in.csv", "--out", out]) == 2
    assert Path("in.csv").read_text() == "smiles\nC\n"


def test_an_id_is_not_passed_on_for_another_molecule(forest):
    benchmark = restore(forest.run_id, Path("results")).benchmark
    (first, smiles), (second, _) = benchmark.test.rows["smiles"][:2].items()
    molecules = pd.DataFrame({"id": [first, second, "new"], "smiles": [smiles, "CI", "CI"]})
    assert list(as_inputs(molecules, benchmark).index) == [first, " row 1", "new"]


def test_a_small_set_gives_values_without_intervals(folder, measured, caplog):
    register(measured[::70], "small")
    out = predict(run("small", "model=rf", "model.n_estimators=5").run_id, "smiles\nCCO\n")
    assert out["prediction"].notna().all() and out["lower"].isna().all()
    assert "no intervals" in caplog.text


def test_the_half_width_is_the_conformal_quantile():
    errors = np.arange(1.0, 100) * (-1) ** np.arange(99)
    found = calibrate(pd.DataFrame({"measured": errors, "prediction": 0, "similarity": 0.5}))
    assert 90 <= found.half_width <= 91  # the 90th of 99, or the next for safety


def test_intervals_widen_where_unfamiliar_molecules_are_harder():
    rng = np.random.default_rng(0)
    similarity = rng.uniform(0.1, 0.9, 8000)
    errors = rng.normal(0, 1.5 - similarity)
    rows = pd.DataFrame({"measured": errors, "prediction": 0, "similarity": similarity})
    found, fresh = calibrate(rows[:2000]), rows[2000:]
    covered = fresh["measured"].abs() <= found.half_width * found.scale(fresh)
    assert covered.groupby(fresh["similarity"] < 0.3).mean().between(0.87, 0.93).all()


def test_the_five_commands_in_the_docs(folder, measured, capsys):
    page = (DOCS / "own-data.md").read_text(encoding="utf-8")
    commands = re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines()
    measured[::25].to_excel("measured.xlsx", index=False)
    Path("new.csv").write_text("smiles\nOCCc1ccccc1\n")
    run_id = ""
    for command in commands:
        assert main(shlex.split(command.replace("RUN_ID", run_id))[1:]) == 0, command
        run_id = run_id or "".join(re.findall(r"\brf-\w+", capsys.readouterr().out)[:1])
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    assert len(commands) == 5
    assert "my_mp" in Path("site/index.html").read_text(encoding="utf-8")
    [row] = pd.read_csv("predicted.csv").itertuples()
    assert 300 < row.lower < row.prediction < row.upper < 500


def test_a_molecule_that_fails_the_model_fails_alone_and_its_sd_sets_the_width(forest):
    Path("mine/model").mkdir(parents=True)
    Path("mine/picky_model.py").write_text(PICKY)
    Path("mine/model/picky.yaml").write_text("_target_: picky_model.Picky\n")
    outcome = run("made_up", "model=picky", config_dir=Path("mine"))
    out = predict(outcome.run_id, "smiles\nC(C)O\nCCI\nCCP\n[CH3][CH2]O\n")
    assert "no iodine" in out["reason"][1] and "no finite value" in out["reason"][2]
    widths = out["upper"] - out["lower"]
    assert widths[3] == pytest.approx(11 / 5 * widths[0])  # the SD is the SMILES' length


@pytest.mark.public_data
def test_a_supplied_melting_point_is_read_with_its_unit(folder):
    outcome = jobs.run(["task=solubility_tight", "train=d300", "model=gse"])
    test = sets.export("solubility_tight").iloc[0]
    text = f"smiles,melting_point_C\n{test.smiles},\nCCI,25\nCCI,125\nCCI,\n"
    out = predict(outcome.run_id, text)
    assert out["prediction"][0] == records.read_predictions(outcome.folder)["prediction"][test.id]
    assert out["prediction"][1] - out["prediction"][2] == pytest.approx(1)
    assert "no melting point" in out["reason"][3]
