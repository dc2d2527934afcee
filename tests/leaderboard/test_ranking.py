import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import bench as api
from bench.errors import InputError
from bench.leaderboard.entries import Entry
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.refresh import store_comparisons
from bench.scoring.statistics import paired_differences

ERRORS = {"good": (10, 20), "close": (10.2, 20.3), "poor": (30, 50)}


def fill(world, into=None):
    """Three methods on two tasks, and a fourth on the first alone."""
    folders = {"partial": [world.run("partial", 1, draw=9, into=into)]}
    for at in range(2):
        if at:
            world.next_task("second")
        for draw, (model, errors) in enumerate(ERRORS.items()):
            folder = world.run(model, errors[at], draw=draw + 3 * at, into=into)
            folders.setdefault(model, []).append(folder)
    return folders


def test_methods_are_ranked_by_the_geometric_mean_over_the_baseline(world, bench):
    baselines = [Entry.read(f).record.mean_baseline.rmse for f in fill(world)["good"]]
    status, out, _ = bench("rank", "made_up", "--results", world.results, "--format", "json")
    good, *_, partial = rows = json.loads(out)
    assert status == 0
    assert [(row["model"], row["tied"]) for row in rows] == [
        *(("good", True), ("close", True), ("poor", False), ("partial", None))
    ]
    assert good["score"] == pytest.approx((10 * 20 / np.prod(baselines)) ** 0.5)
    assert good["low"] < good["score"] < good["high"]
    assert good["tasks"] == pytest.approx({"made_up": 10, "second": 20})
    assert (partial["score"], partial["caveats"]) == (None, ["not run on second"])
    assert api.rank("made_up", world.results)["name"].tolist() == [row["name"] for row in rows]
    assert api.rank("made_up", world.results, task="made_up")["model"][0] == "partial"
    for table_format in ("github", "csv", "latex"):
        out = bench("rank", "made_up", "--results", world.results, "--format", table_format)[1]
        assert f"{good['score']:.3f}"[:-1] in out


def test_other_training_sets_and_weights_that_saw_the_test_set_do_not_rank(world):
    world.run("honest", 20)
    world.run("pretrained", 15, seen=0)
    world.run("leaky", 5, seen=3)
    world.train = replace(world.train, name="larger")
    world.run("honest", 2)
    world.train = replace(world.train, name="train")
    ranking = api.rank("made_up", world.results).set_index("model")
    assert ranking.index.tolist() == ["pretrained", "honest", "leaky"]
    assert ranking.at["honest", "tasks"] == pytest.approx({"made_up": 20})
    assert ranking["outside_data"].tolist() == [True, False, True]
    assert np.isnan(ranking.at["leaky", "score"])


def test_a_method_is_not_made_of_runs_from_before_and_after_an_edit(world):
    fill(world)
    world.run("poor", 3, config={"model": {"depth": 9}})
    poor = api.rank("made_up", world.results).set_index("model").loc["poor"]
    assert np.isnan(poor["score"]) and "since its run on made_up" in poor["caveats"][0]


def test_the_reference_ranks_without_its_data_and_beside_a_users_own_set(world, committed):
    fill(world, committed)
    with_data = api.rank("made_up", world.results, reference=True)
    store_comparisons(committed, Evidence())
    world.next_task("private")
    world.run("good", 10)
    world.available = False
    pd.testing.assert_frame_equal(api.rank("made_up", world.results, reference=True), with_data)
    (committed / "comparisons.json").unlink()
    bare = api.rank("made_up", world.results, reference=True)
    assert bare["score"].equals(with_data["score"]) and bare["tied"].isna().all()


def test_an_edit_on_one_set_is_not_mixed_into_a_reference_method(world, committed):
    fill(world, committed)
    before = api.rank("made_up", world.results, reference=True)
    world.run("poor", 3, config={"model": {"depth": 9}})
    pd.testing.assert_frame_equal(api.rank("made_up", world.results, reference=True), before)
    assert api.rank("made_up", world.results, True, task="second")["model"][0] == "poor"


def test_a_mistyped_property_or_task_is_an_error(world, bench):
    assert bench("rank", "made_up", "--results", world.results)[0] == 2
    fill(world)
    status, _, err = bench("rank", "made_pu", "--results", world.results)
    assert status == 2 and "Did you mean made_up?" in err
    assert bench("rank", "made_up", "--task", "secnod", "--results", world.results)[0] == 2


def test_two_runs_get_the_figures_that_the_site_has(world, bench):
    first, second = world.run("good", 10), world.run("close", 10.5, draw=1)
    words = ["compare", first.name, second.name, "--results", world.results]
    found = json.loads(bench(*words, "--format", "json")[1])
    errors = Evidence().errors([Entry.read(first), Entry.read(second)])
    figures = [found[key] for key in ("difference", "low", "high", "p_value", "molecules_needed")]
    assert figures == pytest.approx(paired_differences(errors[0], errors[1:], "rmse")[0])
    assert found["difference"] == pytest.approx(-0.5) and found["tied"]
    (only,) = found["sets"]
    slices = pd.DataFrame(only["slices"])
    assert slices.groupby("by")["n"].sum().tolist() == [48] * 3
    classes = slices.query("by == 'class at pH 7'").set_index("group")["n"].to_dict()
    assert classes == {"neutral": 36, "acid": 6, "base": 6}
    assert only["molecules"][0]["id"] == f"test-{np.abs(errors[0] - errors[1]).argmax():02}"
    assert "would settle it, and there are 48." in bench(*words)[1]
    assert api.compare(first.name, second.name, results=world.results) == found


def test_a_method_wins_where_its_errors_are_smaller(world):
    bases = world.test.rows["smiles"].str.match("NC")
    predictions = world.predictions(10)
    world.run("plain", 10)
    world.run("blind_to_bases", 0, predictions=predictions.add(100 * bases, axis=0))
    (found,) = api.compare("plain", "blind_to_bases", results=world.results)["sets"]
    assert [part["group"] for part in found["slices"] if not part["tied"]] == ["base"]


def test_two_methods_are_compared_on_every_set_that_they_share(world, bench):
    folders = fill(world)
    found = api.compare("good", "poor / rdkit", results=world.results)
    assert found["difference"] == pytest.approx((10 / 30 * 20 / 50) ** 0.5 - 1)
    assert found["relative"] and not found["tied"] and len(found["sets"]) == 2
    assert len(api.compare("good", "partial", results=world.results)["sets"]) == 1

    def compare(*names):
        return bench("compare", *names, "--results", world.results)

    assert "good / rdkit is better" in compare("poor", "good")[1]
    assert compare(*(folder.name for folder in folders["good"]))[0] == 3
    assert compare("good", "good/rdkit")[0] == 2


def test_molecules_that_weights_saw_are_left_out_of_a_comparison(world):
    world.run("plain", 10)
    leaky = Entry.read(world.run("leaky", 8, draw=1, seen=8))
    (found,) = api.compare("leaky", "plain", results=world.results)["sets"]
    assert (found["n"], found["n_seen"]) == (40, 8)
    assert found["first"] == pytest.approx(leaky.record.unseen.rmse)


def test_columns_of_predictions_are_compared_by_index(world):
    measured = world.test.rows["value"]
    frame = pd.DataFrame(
        {
            name: world.predictions(errors[0], draw)["prediction"]
            for draw, (name, errors) in enumerate(ERRORS.items())
        }
    )
    found = api.compare(frame.iloc[:, ::-1], measured.iloc[::-1])
    assert found.columns.tolist() == ["score", "low", "high", "tied"]
    assert found["score"].to_dict() == pytest.approx({"good": 10, "close": 10.2, "poor": 30})
    assert found["tied"].tolist() == [True, True, False]
    bounded = api.compare(frame - 999, measured, "mae", relation=["<"] * len(frame))
    assert bounded["score"].eq(0).all()
    for faulty, cause in [
        ((frame, measured.reset_index(drop=True)), "same index"),
        ((frame.assign(poor=np.nan), measured), "48 of 'poor'"),
        ((frame, measured[1:]), "47 measured"),
        ((frame, measured, "r2"), "no metric"),
    ]:
        with pytest.raises(InputError, match=cause):
            api.compare(*faulty)


def test_a_frame_or_a_series_is_scored(world):
    predictions = world.predictions(10)
    by_structure = predictions.join(world.test.rows["smiles"]).reset_index(drop=True)
    for given in (predictions, by_structure, predictions["prediction"].rename_axis(None)):
        assert api.score(given[::-1], task="made_up").rmse == pytest.approx(10)
    assert api.score(predictions, "made_up", trained_on=by_structure[:5]).n == 43
    with pytest.raises(InputError, match="1 missing"):
        api.score(predictions[1:], "made_up")
