import math

import pytest

from bench import catalog
from bench.leaderboard.entries import load_entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.papers.claims import WIDE, Cell, Claim
from bench.leaderboard.papers.conclusions import findings, overall, verdict


def cells(*models):
    return [Cell("train", "rdkit", model) for model in models]


def judged(world, claim):
    return list(findings(claim, load_entries(world.results), Evidence()))


@pytest.mark.parametrize(
    ("error", "expects_gain", "expected"),
    [
        (10, True, "holds"),
        (19.5, True, "not shown"),
        (40, True, "does not hold: the reverse is seen"),
        (10, False, "does not hold: there is a gain"),
        (19.5, False, "holds: no gain is seen"),
    ],
)
def test_a_claim_is_judged_on_the_matches_that_have_been_run(world, error, expects_gain, expected):
    world.run("first", error)
    world.run("second", 20, draw=1)
    matches = [(cells("first"), cells(*rest)) for rest in (["second"], ["second", "absent"])]
    claim = Claim("", "", expects_gain, ["made_up"], matches)
    (found,) = judged(world, claim)
    assert found.difference.value == pytest.approx(error - 20)
    assert (len(found.first), verdict(claim, found.difference)) == (1, expected)


def test_a_cell_takes_the_first_of_its_featurizers_that_has_been_run(world):
    world.run("first", 10)
    world.run("second", 20, draw=1)
    match = [Cell("train", ("combo", "rdkit"), "first")], cells("second")
    (found,) = judged(world, Claim("", "", True, ["made_up"], [match]))
    assert [run.record.featurizer for run in found.first] == ["rdkit"]


def test_the_overall_test_pools_each_side_and_needs_every_task(world):
    for draw, (model, error) in enumerate({"a": 1, "b": 7, "c": 20}.items()):
        world.run(model, error, draw=draw)
    matches = [(cells("a", "b"), cells("c"))]
    whole, partial = (Claim("", "", True, t, matches) for t in (["made_up"], ["made_up", "other"]))
    ratio = overall(whole, judged(world, whole), Evidence())
    assert (math.exp(ratio.value), ratio.tied) == (pytest.approx(5 / 20), False)
    assert overall(partial, judged(world, partial), Evidence()) is None


def test_the_wide_suite_is_every_solubility_task_with_its_own_training_set():
    tasks = catalog.compose(["suite=solubility_wide"]).suite.tasks.split(",")
    assert {task: catalog.data_config(task)[1]["name"] for task in tasks} == WIDE
