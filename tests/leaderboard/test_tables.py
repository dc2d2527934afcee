import io
import json

import pandas as pd
import pytest

from bench.leaderboard.entries import boards_of, load_entries
from bench.leaderboard.papers.published import figures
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
    assert r"5\% \& \textbackslash{}input\{y\}" in shown["latex"]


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


def test_a_recipe_with_edited_settings_does_not_replace_the_earlier_one(world):
    world.run("rf", 30)
    world.run("rf", 10, config={"model": {"depth": 9}})
    assert len(boards_of(load_entries(world.results))[0].listed) == 2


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
