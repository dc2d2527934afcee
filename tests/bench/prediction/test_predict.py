import json
import logging
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench import records
from bench.api.models import score_later
from bench.cli import main
from bench.errors import InputError
from bench.prediction import model as saved_model
from bench.prediction.calibration import calibrate
from bench.runs import jobs
from bench.runtime import workers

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


def predict(run_id, text):
    Path("in.csv").write_text(text)
    assert main(["predict", run_id, "--out", "out.csv", "in.csv"]) == 0
    return pd.read_csv("out.csv", dtype={"id": str}, float_precision="round_trip")


def test_on_the_test_set_it_repeats_the_run_and_covers_nine_in_ten(forest, monkeypatch):
    monkeypatch.setattr(saved_model, "BATCH_ROWS", 190)
    test = bench.load_data("made_up", part="test").sample(frac=1, random_state=0, ignore_index=True)
    out = predict(forest.run_id, test.to_csv(index=False))
    stored = records.read_predictions(forest.folder)["prediction"]
    assert list(out["id"]) == list(test["id"])
    assert list(out["prediction"]) == list(stored[test["id"]])
    assert np.allclose(out["lower"] + out["upper"], 2 * out["prediction"])
    assert 0.85 < test["value"].between(out["lower"], out["upper"]).mean() < 0.96
    assert out["out_of_domain"].mean() < 0.1


def test_each_row_gets_a_value_or_a_reason(forest, monkeypatch, caplog):
    monkeypatch.setattr(saved_model, "BATCH_ROWS", 2)
    known = bench.load_data("made_up", part="train").iloc[0]
    rows = [f"007,{known.smiles}", "007,[SiH3][Ge][SiH3]", "=x,CC O", ",", "b,", f",{'C' * 501}"]
    out = predict(forest.run_id, "\n".join(["id,smiles", *rows]))
    assert list(out.columns) == saved_model.COLUMNS
    assert list(out["id"].fillna("")) == ["007", "007", "'=x", "b", ""]
    assert list(out["prediction"].notna()) == [True, True, False, False, False]
    assert list(out["out_of_domain"][:2]) == [False, True]
    assert (out["similarity"][0], out["nearest"][0]) == (1, int(known.id))
    for reason, cause in zip(out["reason"][2:], ["space", "empty", "501 heavy"], strict=True):
        assert cause in reason
    caplog.clear()
    with caplog.at_level(logging.INFO):
        again = bench.load_model(forest.run_id).predict([known.smiles])
    assert again["upper"][0] == out["upper"][0]
    assert "Calibrating" not in caplog.text


def test_the_input_is_never_overwritten(forest):
    Path("in.csv").write_text("smiles\nC\n")
    Path("link.csv").symlink_to("in.csv")
    for out in ("in.csv", "link.csv", ".", "out.xlsx"):
        assert main(["predict", forest.run_id, "in.csv", "--out", out]) == 2
    assert Path("in.csv").read_text() == "smiles\nC\n"


def test_python_takes_any_form_and_keeps_the_index(forest):
    model = bench.load_model(forest.run_id)
    one = model.predict("OCCc1ccccc1")
    assert list(one.columns) == saved_model.COLUMNS and len(one) == 1
    series = pd.Series(["OCCc1ccccc1", np.nan, None], ["b", "a", "b"], name="any")
    frame = pd.DataFrame({"SMILES": series, "id": ["x", "y", "z"]})
    for given in (series, frame, list(series), series.to_numpy()):
        out = model.predict(given)
        assert list(out.index) == (["b", "a", "b"] if hasattr(given, "loc") else [0, 1, 2])
        assert out["prediction"].iloc[0] == one["prediction"][0]
        assert list(out["reason"]) == ["", "the SMILES is empty", "the SMILES is empty"]
    assert list(model.predict(frame)["id"]) == ["x", "y", "z"]
    assert list(model.predict([]).columns) == saved_model.COLUMNS
    assert model.predict(np.nan)["reason"][0]
    with pytest.raises(InputError, match="no column 'smiles'"):
        model.predict(frame[["id"]])


def test_a_unit_converts_the_interval_too(forest):
    model = bench.load_model(forest.run_id)
    ends = ["lower", "prediction", "upper"]
    kelvin = model.predict("CCO")[ends]
    np.testing.assert_allclose(model.predict("CCO", unit="given")[ends], kelvin - 273.15, atol=1e-5)
    assert main(["predict", forest.run_id, "--molecule", "CCO", "--unit", "mg/mL"]) == 2
    task = model.about.task.model_copy(update={"unit": "log mol/L"})
    model = replace(model, about=model.about.model_copy(update={"task": task}))
    np.testing.assert_allclose(model.predict("CCO", "-log M")[ends], -kelvin[ends[::-1]])
    by_mass = model.predict("CCO", "log g/L")[ends]
    np.testing.assert_allclose(by_mass, kelvin + np.log10(46.069), atol=1e-4)


def test_predicting_nothing_fails(forest, capsys):
    assert main(["predict", forest.run_id, "--molecule", "C(", "C)"]) == 1
    assert "None of the 2 rows could be predicted" in capsys.readouterr().err
    assert main(["predict", forest.run_id]) == 2


def test_an_id_is_not_passed_on_for_another_molecule(forest, measured, run):
    measured[["id"]].assign(size=measured["smiles"].str.len()).to_csv("sizes.csv", index=False)
    outcome = run("made_up", "model=rf", "featurizer=file", "featurizer.file.path=sizes.csv")
    test = bench.load_data("made_up", part="test")[:2]
    model = bench.load_model(bench.load_model(outcome.run_id).save("sizes.qspr"))
    out = model.predict(test.assign(smiles=[test["smiles"].iloc[0], "CI"]))
    assert list(out["prediction"].notna()) == [True, False]


def test_the_protocols_predictions_calibrate_without_a_fit(forest, run, caplog):
    protocol = ["protocol=repeated_cv", "protocol.repeats=2", "protocol.folds=2"]
    outcome = run("made_up", "model=rf", "model.n_estimators=5", *protocol)
    with caplog.at_level(logging.INFO):
        calibration = bench.load_model(outcome.run_id).about.calibration
    assert "Calibrating" not in caplog.text
    first = records.read_predictions(outcome.folder, records.VALIDATION).query("resample < 2")
    errors = first["prediction"] - bench.load_data("made_up", part="train").set_index("id")["value"]
    assert calibration.n_errors == len(first)
    assert 0.9 <= (errors.abs() <= calibration.flat_half_width + 1e-9).mean() < 0.91


@pytest.mark.parametrize("name", ["lightgbm", "rf", "esol"])
def test_contributions_add_up_and_name_the_cause(forest, run, name):
    fewer = [] if name == "esol" else ["model.n_estimators=30"]
    fewer += ["model.colsample_bytree=1.0"] * (name == "lightgbm")  # or logP's kin share its credit
    model = bench.load_model(run("made_up", f"model={name}", "featurizer=rdkit", *fewer).run_id)
    given = pd.Series(["ClCCCCc1ccc(Br)cc1", "C("], ["oily", "broken"])
    rows = model.explain(given, top=2)
    oily = rows.loc["oily"]
    assert oily["contribution"].sum() == pytest.approx(model.predict(given)["prediction"]["oily"])
    assert list(oily["feature"][2:]) == ["other", "baseline"]
    assert "logp" in oily["feature"].iloc[0].lower() and oily["contribution"].iloc[0] < -10
    assert "not valid" in rows.loc["broken", "reason"]
    pieces = model.explain("OCCCc1ccc(Cl)cc1", by="fragments").set_index("feature")["contribution"]
    assert pieces["*O (atoms 0)"] > 0 > pieces["*Cl (atoms 8)"]


def test_a_model_outlives_its_set_and_is_scored_on_what_came_later(
    measured, register, run, monkeypatch, tmp_path
):
    register(measured[::8], "growing")
    outcome = run("growing", "model=rf", "model.n_estimators=5")
    before = bench.load_model(outcome.run_id)
    file = before.save("growing.qspr")
    assert main(["score", str(file), "--later"]) == 2
    with pytest.raises(InputError, match="gained no compound"):
        score_later(file)
    later = measured[3::20]
    register(pd.concat([later, measured[:1].assign(id="again")]), "growing", "--append")
    errors = before.predict(later)["prediction"] - later["mp"] - 273.15
    scores = score_later(file)
    assert main(["score", str(file), "--later"]) == 0
    assert (scores.n, scores.mae) == (len(later), pytest.approx(errors.abs().mean()))

    # As an early record, which names no version, on a machine that has no fit of it.
    content = json.loads((outcome.folder / "record.json").read_text())
    config = content["run"]["config"]
    del config["train"]["rows"]["version"], config["task"]["test"]["rows"]["version"]
    (outcome.folder / "record.json").write_text(json.dumps(content))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    assert bench.load_model(outcome.run_id).predict(later).equals(before.predict(later))


def test_a_worker_that_dies_loses_no_row(forest, measured, monkeypatch):
    model = bench.load_model(forest.run_id)
    expected, spread, calls = model.predict(measured[:40]), workers.spread, []

    def dying(function, items):
        calls.append(function)
        yield from spread(function, items if calls[1:] else items[:1])
        if not calls[1:]:
            raise workers.WorkerDied("on purpose")

    monkeypatch.setattr(saved_model, "_FEW", 10)
    monkeypatch.setattr(saved_model, "BATCH_ROWS", 15)
    monkeypatch.setattr(workers, "spread", dying)
    assert model.predict(measured[:40]).equals(expected) and calls


def test_blank_rows_keep_their_place(forest):
    out = predict(forest.run_id, "smiles\nCCO\n\nCCN\n")
    assert list(out["prediction"].notna()) == [True, False, True]


def test_a_small_set_gives_values_without_intervals(register, run, measured, caplog):
    register(measured[::70], "small")
    out = predict(run("small", "model=rf", "model.n_estimators=5").run_id, "smiles\nCCO\n")
    assert out["prediction"].notna().all() and out["lower"].isna().all()
    assert "no intervals" in caplog.text


def test_the_half_width_is_the_conformal_quantile():
    errors = np.arange(1.0, 100) * (-1) ** np.arange(99)
    found = calibrate(pd.DataFrame({"measured": errors, "prediction": 0, "similarity": 0.5}))
    assert found.half_width == 90  # a hundredth error is below the 90th of 99 nine times in ten


def test_intervals_widen_where_unfamiliar_molecules_are_harder():
    rng = np.random.default_rng(0)
    similarity = rng.uniform(0.1, 0.9, 8000)
    errors = rng.normal(0, 1.5 - similarity)
    rows = pd.DataFrame({"measured": errors, "prediction": 0, "similarity": similarity})
    found, fresh = calibrate(rows[:2000]), rows[2000:]
    covered = fresh["measured"].abs() <= found.reach(fresh)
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


def test_a_molecule_that_fails_the_model_fails_alone_and_its_sd_sets_the_width(forest, run):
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
    jobs.run(["task=solubility_loose", "train=d300", "model=gse"])  # which shares the fit
    test = bench.load_data("solubility_tight", part="test").iloc[0]
    text = f"smiles,melting_point_C\n{test.smiles},\nCCI,25\nCCI,125\nCCI,\n"
    out = predict(outcome.run_id, text)
    assert out["prediction"][0] == records.read_predictions(outcome.folder)["prediction"][test.id]
    assert out["prediction"][1] - out["prediction"][2] == pytest.approx(1)
    assert "no melting point" in out["reason"][3]
