import io
import json
from dataclasses import replace
from statistics import fmean

import pandas as pd
import pytest

import bench as api
from bench.dataset import Subset
from bench.leaderboard.entries import Entry, boards_of, load_entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.papers.published import figures
from bench.leaderboard.refresh import renew_scores
from bench.leaderboard.submission.verification import verify
from bench.leaderboard.tables import print_runs

HOSTILE = r"=1+1|<b>*x* 5% & \input{y}"


def test_json_has_one_unrounded_object_for_each_result(world, bench):
    world.run("slow", 20.123456789)
    world.run("good", 10)
    status, out, _ = bench("table", "--results", world.results, "--format", "json")
    first, second = json.loads(out)
    assert status == 0
    assert (first["name"], first["kind"], first["task"], first["n"]) == (
        "good",
        "run",
        "made_up",
        48,
    )
    assert second["rmse"] == pytest.approx(20.123456789, abs=1e-10)
    assert {"run_id", "train", "featurizer", "model", "mae", "bias", "sdep", "r2", "within"} < set(
        first
    )


def test_names_stay_text_in_every_format(world, bench):
    world.run("odd", 10, name=HOSTILE)
    shown = {
        kind: bench("table", "--results", world.results, "--format", kind)[1]
        for kind in ("github", "csv", "latex")
    }
    assert r"=1+1\|\<b\>\*x\* 5% \& \\input{y}" in shown["github"]
    assert pd.read_csv(io.StringIO(shown["csv"]))["name"].tolist() == [f"'{HOSTILE}"]
    assert r"5\% \& $\backslash$input\{y\}" in shown["latex"]


def test_print_runs_prints_only_the_given_runs(world, capsys):
    folder = world.run("wanted", 12.5)
    world.run("other", 10)
    print_runs([folder])
    out = capsys.readouterr().out
    assert "wanted" in out and "12.50" in out and "other" not in out


def test_a_mistyped_folder_or_task_is_an_error(world, bench):
    assert bench("table", "--results", world.results / "nowhere")[0] == 2
    status, _, err = bench("table", "--results", world.results, "--task", "solubility_tihgt")
    assert status == 2 and "solubility_tight" in err


def test_changed_labels_make_another_board(world):
    world.run("old", 10)
    world.change_labels()
    world.run("new", 20)
    assert [len(board.entries) for board in boards_of(load_entries(world.results))] == [1, 1]


def test_the_score_has_no_say_in_which_repeat_is_listed(world):
    world.run("rf", 5, code_hash="old")
    listed = world.run("rf", 30, seed=0)
    world.run("rf", 10, seed=1)
    (board,) = boards_of(load_entries(world.results))
    assert [entry.folder for entry in board.listed] == [listed]


def test_a_superseded_run_cannot_win(world, bench):
    good = world.run("rf", 10)
    bad = world.run("rf", 30, config={"model": {"depth": 9}})
    assert [entry.folder for entry in boards_of(load_entries(world.results))[0].listed] == [bad]
    rows = json.loads(bench("table", "--results", world.results, "--format", "json")[1])
    assert [(row["run_id"], row["superseded"]) for row in rows] == [
        (bad.name, False),
        (good.name, True),
    ]
    world.attempt(good)  # the YAML is put back, and the first run is found again
    assert [entry.folder for entry in boards_of(load_entries(world.results))[0].listed] == [good]


def test_protocols_of_one_method_share_a_row(world):
    world.run("rf", 10)
    settings = {"protocol": "nested", "protocol.resamples": 4}
    validated = world.run("rf", 10, validated=True, pairing_key="nested", settings=settings)
    world.run("rf", 10.5, pairing_key="small", settings={"model.n_estimators": 20})
    (board,) = boards_of(load_entries(world.results))
    assert [entry.method for entry in board.listed] == [
        "rf / rdkit",
        "rf / rdkit (model.n_estimators=20)",
    ]
    assert board.listed[0].folder == validated and len(board.current) == 3


def test_a_local_run_that_equals_a_reference_run_counts_once(world, committed, bench):
    reference = world.run("rf", 10, into=committed)
    local = world.run("rf", 10, code_hash="newer", config={"model": {"depth": 3, "new": 1}})
    (board,) = boards_of(load_entries(world.results, reference=True))
    assert [entry.folder for entry in board.listed] == [reference]
    table = api.table(world.results, "made_up", reference=True)
    assert table["run_id"].tolist() == [local.name]

    edited = world.run("rf", 12, config={"model": {"depth": 1}})
    (board,) = boards_of(load_entries(world.results, reference=True))
    assert [entry.folder for entry in board.listed] == [reference, edited]


def test_the_terminal_shows_validation_unseen_and_outside_data(world, capsys):
    folders = [
        world.run("plain", 12, validated=True),
        world.run("leaky", 5, seen=10),
        world.run("clean", 11, seen=0),
    ]
    print_runs(folders)
    header, _, *lines = capsys.readouterr().out.splitlines()[2:]
    clean, plain, leaky = (
        dict(
            zip(*([cell.strip() for cell in row.split("|")] for row in (header, line)), strict=True)
        )
        for line in lines
    )
    validated, _, _ = entries = [Entry.read(folder) for folder in folders]
    assert plain["Validation RMSE"] == f"{fmean(validated.validation_errors):.2f}"
    assert leaky["Unseen molecules"] == f"{entries[1].record.unseen.rmse:.2f}"
    assert "not ranked: its weights saw 10 of the 48" in leaky["Notes"]
    assert (clean["Notes"], clean["Validation RMSE"]) == ("outside data", "–")
    assert [entry.id for entry in boards_of(entries)[0].ranked] == ["clean-2", "plain-0"]


def test_a_table_in_the_unit_that_the_user_gave(world, bench):
    world.task = world.task.model_copy(update={"given_unit": "°F"})
    world.run("rf", 10, validated=True)
    stored, shown = (api.table(world.results, unit=unit).iloc[0] for unit in (None, "given"))
    assert shown["unit"] == "°F"
    for score in ("rmse", "bias", "validation_mae"):
        assert shown[score] == pytest.approx(1.8 * stored[score])
    assert (shown["within"], shown["r2"]) == pytest.approx((stored["within"], stored["r2"]))
    out = bench("table", "--results", world.results, "--unit", "F")[1]
    assert "molecules, °F)" in out and "18.00" in out and "Within 30 K" in out
    assert bench("table", "--results", world.results, "--unit", "mg/L")[0] == 2


def test_a_concentration_is_scored_on_its_own_scale(world):
    world.task = world.task.model_copy(update={"unit": "log mol/L", "subsets": {}})
    world.test = replace(world.test, rows=world.test.rows.eval("value = -value / 100"))
    world.train = replace(world.train, rows=world.train.rows.eval("value = -value / 100"))
    world.run("rf", 0.3)
    micromolar = 1e6 * 10 ** world.predictions(0.3).join(world.test.rows["value"])
    expected = (micromolar["prediction"] - micromolar["value"]).abs().mean()
    assert api.table(world.results, unit="uM")["mae"].item() == pytest.approx(expected)
    world.run("wild", 400)
    with pytest.raises(api.errors.InputError, match="too far off"):
        api.table(world.results, unit="uM")


def test_an_old_record_gets_a_subset_that_its_task_has_gained(world):
    folder = world.run("rf", 10, method="percentile")
    spike = world.test.rows["value"].max()
    subsets = world.task.subsets | {"no_spike": Subset(label="No spike", without=spike)}
    world.task = world.task.model_copy(update={"subsets": subsets})
    assert api.table(world.results)["subsets"].item()["no_spike"]["n"] == 47
    assert "no_spike" not in Entry.read(folder).record.subsets
    renew_scores(world.results, Evidence())
    renewed = Entry.read(folder).record
    assert (renewed.subsets["no_spike"].n, renewed.scores.interval_method) == (47, "studentized")
    assert [verdict.status for verdict in verify([folder])] == ["verified"]


def test_a_figure_is_set_beside_the_fullest_search_and_not_the_best_score(world):
    world.run("rf", 5)
    tuned = world.run("rf", 30, validated=True, pairing_key="tuned")
    world.run("rf", 4, validated=True, pairing_key="part", config={"train_range": [1, 2]})
    names = {"task": "made_up", "train": "train", "featurizer": "rdkit", "model": "rf"}
    figure = figures()[0].model_copy(update=names | {"part": "test"})
    assert figure.reproduction(load_entries(world.results)).folder == tuned


def test_printed_figures_obey_the_papers_own_equation():
    """RMSE² = bias² + SDEP² catches a slip in copying. The one exception is so in the paper."""
    off = [
        (figure.method, figure.train, figure.task, figure.part)
        for figure in figures()
        if figure.sdep and abs((figure.bias**2 + figure.sdep**2) ** 0.5 - figure.rmse) > 0.012
    ]
    assert len(figures()) == 87
    assert off == [("NN, Mordred", "d5697", "solubility_loose", "test")]
