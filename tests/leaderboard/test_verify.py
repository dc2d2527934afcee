import json

import pytest

from bench.leaderboard.evidence import Evidence
from bench.leaderboard.ranking.stored import Stored
from bench.leaderboard.refresh import store_comparisons


@pytest.fixture
def folder(world):
    return world.run("rf", 10, validated=True)


def test_sound_records_pass(world, folder, bench):
    assert bench("verify", "--results", world.results)[:2] == (0, "1 verified\n")


@pytest.mark.parametrize(
    "place",
    [
        ("scores", "rmse"),
        ("scores", "intervals", "mae", 1),
        ("subsets", "middle", "bias"),
        ("mean_baseline", "rmse"),
        ("run", "validation", "resamples", 2, "scores", "r2"),
    ],
)
def test_any_edited_score_fails(world, folder, bench, place):
    node = record = json.loads((folder / "record.json").read_text())
    for key in place[:-1]:
        node = node[key]
    node[place[-1]] -= 0.0001
    (folder / "record.json").write_text(json.dumps(record))
    status, out, _ = bench("verify", "--results", world.results)
    assert status == 1 and f"{place[-1]}: stored" in out


@pytest.mark.parametrize("name", ["predictions.csv", "validation.csv", "record.json"])
def test_a_cut_file_fails_and_the_rest_is_still_checked(world, folder, bench, name):
    world.run("sound", 20)
    lines = (folder / name).read_text().splitlines(keepends=True)
    (folder / name).write_text("".join(lines[:-1]))
    status, out, _ = bench("verify", "--results", world.results)
    assert status == 1 and out.endswith("1 differs, 1 verified\n")


def test_absent_or_changed_data_is_no_pass(world, folder, bench):
    world.change_labels()
    status, out, _ = bench("verify", "--results", world.results)
    assert status == 3 and "has changed" in out
    world.available = False
    assert bench("verify", "--results", world.results)[0] == 3


def test_nothing_to_verify_fails(world, bench):
    assert bench("verify", "--results", world.results)[0] == 1


def test_an_edited_tie_fails(world, folder, bench):
    worse = world.run("worse", 40, draw=1)
    store_comparisons(world.results, Evidence())
    assert bench("verify", "--results", world.results)[:2] == (0, "4 verified\n")
    stored = Stored.read(world.results)
    (ties,) = stored.ties.values()
    ties[worse.name] = ties[worse.name].model_copy(update={"p_value": 0.5})
    stored.write(world.results)
    assert bench("verify", "--results", world.results)[0] == 1
