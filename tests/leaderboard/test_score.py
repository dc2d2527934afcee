import json

import numpy as np
import pytest
from rdkit import Chem

from bench.leaderboard.entries import boards_of, load_entries
from bench.leaderboard.submission.suspicions import copied_labels, wrong_unit

DECLARED = ["--method", "a forest", "--training-data", "our own"]


@pytest.fixture
def score(world, bench, tmp_path):
    def call(frame, *flags):
        frame.to_csv(tmp_path / "predictions.csv", index=False)
        words = ["--task", "made_up", "--format", "json", "--results", world.results, *flags]
        status, out, err = bench("score", tmp_path / "predictions.csv", *words)
        return status, json.loads(out)[0] if out else None, err

    return call


@pytest.fixture
def rows(world):
    return world.predictions(10).join(world.test.rows[["smiles", "name"]]).reset_index()


@pytest.mark.parametrize("key", ["id", "smiles", "name"])
def test_rows_are_matched_by_key_and_not_by_position(score, rows, world, key):
    rows["smiles"] = [Chem.MolToSmiles(Chem.MolFromSmiles(text)) for text in rows["smiles"]]
    rows["name"] = rows["name"].str.upper().str.replace("_", " ")
    status, result, _ = score(rows[[key, "prediction"]].sample(frac=1, random_state=0))
    assert (status, result["n"], result["caveats"]) == (0, 48, [])
    assert result["rmse"] == pytest.approx(10)
    assert not any(world.results.iterdir())


def test_every_fault_is_listed_at_once_and_nothing_is_stored(score, rows, world):
    rows = rows.astype({"prediction": object})
    rows.loc[0, "id"] = "stranger"
    rows.loc[1, ["id", "smiles"]] = rows.loc[2, ["id", "smiles"]]
    rows.loc[[5, 6, 7], "prediction"] = ["n/a", "inf", ""]
    rows.loc[9, "smiles"] = "c1ccncc1"
    status, _, err = score(rows, "--submit", "faulty", *DECLARED)
    assert status == 2
    assert "1 unknown by id: row 2 ('stranger')" in err
    assert "1 duplicate: test-02 (rows 3, 4)" in err
    assert "2 missing: test-00, test-01" in err
    assert "3 non-numeric: row 7 ('n/a'), row 8 ('inf'), row 9 ('')" in err
    assert "1 with another molecule's structure: row 11" in err
    assert not any(world.results.iterdir())


def test_a_structure_that_the_test_set_holds_twice_needs_an_id(score, rows, world):
    world.test.rows.loc["test-01", "smiles"] = world.test.rows.loc["test-00", "smiles"]
    status, _, err = score(rows[["smiles", "prediction"]])
    assert status == 2 and "ambiguous without an id column" in err


def test_uncertainties_get_coverage_and_width(score, rows):
    _, result, _ = score(rows.assign(std=100.0))
    assert (result["coverage"], result["interval_width"]) == (100, pytest.approx(328.97, abs=0.01))
    assert score(rows.assign(std=-1.0))[0] == 2


def test_a_submission_needs_a_declaration_and_is_stored_once(score, rows, world, bench):
    assert score(rows, "--submit", "mine")[0] == 2
    assert score(rows, "--submit", "two\nlines", *DECLARED)[0] == 2
    for _ in range(2):
        assert score(rows, "--submit", "../Mine", *DECLARED)[0] == 0
    (entry,) = load_entries(world.results)
    assert (entry.record.name, entry.record.declaration.method) == ("../Mine", "a forest")
    assert entry.record.mean_baseline.rmse > 40
    assert bench("verify", "--results", world.results)[0] == 0


def test_overlap_is_seen_through_salt_form_and_the_rest_is_scored(score, rows, world, tmp_path):
    (tmp_path / "train.csv").write_text("smiles\nC[NH3+].[Cl-]\nCO\nc1ccncc1\nnonsense(\n")
    _, result, _ = score(rows, "--training-file", tmp_path / "train.csv")
    errors = (rows.set_index("id")["prediction"] - world.test.rows["value"]).iloc[2:]
    assert (result["n_overlap"], result["unseen"]["n"]) == (2, 46)
    assert result["unseen"]["mae"] == pytest.approx(errors.abs().mean())
    assert "1 of its training structures could not be checked" in result["caveats"]


def test_celsius_for_kelvin_is_called_out(score, rows, caplog):
    _, result, _ = score(rows.eval("prediction = prediction - 273.15"))
    assert "in °C" in result["caveats"][0] and "in °C" in caplog.text


def test_a_copy_of_the_labels_is_shown_and_not_ranked(score, rows, world):
    world.run("honest", 10)
    copy = rows.assign(prediction=world.test.rows["value"].to_numpy())
    _, result, _ = score(copy, "--submit", "perfect", *DECLARED)
    (board,) = boards_of(load_entries(world.results))
    assert "copy of the labels" in result["caveats"][0]
    assert [entry.record.name for entry in board.listed] == ["honest", "perfect"]
    assert [entry.record.name for entry in board.ranked] == ["honest"]


def test_disguised_copies_are_caught(world):
    measured, honest = world.test.rows["value"].to_numpy(), world.predictions(10)["prediction"]
    half = np.where(np.arange(48) % 2, measured, honest)
    noisy = world.predictions(0.7)["prediction"].to_numpy()
    assert all(copied_labels(measured, c, world.task) for c in (half, noisy, measured - 273.15))
    assert not copied_labels(measured, honest.to_numpy(), world.task)
    assert not copied_labels(measured, np.full(48, 400.0), world.task)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda logs: logs + 6, "µmol"),
        (lambda logs: -logs, "opposite sign"),
        (lambda logs: logs * np.log(10), "natural"),
        (lambda logs: 10**logs, "concentrations"),
        (lambda logs: logs - 20, "off by -20"),
    ],
)
def test_solubility_in_another_unit_is_named(world, mistake, named):
    rng, task = np.random.default_rng(0), world.task.model_copy(update={"unit": "log mol/L"})
    measured = rng.uniform(-7, -1, 100)
    predicted = measured + rng.normal(0, 0.7, 100)
    assert wrong_unit(measured, predicted, task) is None
    assert named in wrong_unit(measured, mistake(predicted), task)
