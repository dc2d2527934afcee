from dataclasses import replace
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest

from bench.leaderboard import gate
from bench.leaderboard.entries import REFERENCE, Entry, grouped, load_entries
from bench.leaderboard.gate.limits import on_new_seeds
from bench.runs import jobs, suites


@pytest.fixture
def reference(world, tmp_path):
    for seed, error in enumerate([10.0, 10.1, 9.9, 10.05, 9.95]):  # a new seed may be 0.433 worse
        world.run("rf", error, seed=seed, draw=seed, into=tmp_path / "reference")
    return tmp_path / "reference"


def outcome(world, reference, **options):
    check = gate.check(world.results, reference, **options)
    return check.exit_status, [cell.status for cell in check.cells]


def notes(world, reference):
    return "; ".join(gate.check(world.results, reference).cells[0].notes)


@pytest.mark.parametrize(
    ("error", "expected"),
    [(10.42, (0, ["passed"])), (10.44, (1, ["regressed"])), (5, (0, ["passed"]))],
)
def test_the_tolerance_is_the_spread_over_seeds(world, reference, error, expected):
    world.run("rf", error, seed=9)
    assert outcome(world, reference) == expected


def test_new_versions_are_a_likely_cause_and_no_excuse(world, reference):
    world.run("rf", 11, versions={"numpy": "2.0"}, config={"model": {"depth": 1}})
    assert outcome(world, reference) == (1, ["regressed"])
    assert "numpy 1.0 → 2.0" in notes(world, reference)
    assert "model.depth 3 → 1" in notes(world, reference)


def test_an_older_good_result_does_not_hide_a_newer_bad_one(world, reference):
    world.run("rf", 9)
    world.run("rf", 11, code_hash="edited")
    assert outcome(world, reference) == (1, ["regressed"])


def test_a_model_degraded_by_an_override_meets_its_plain_partner(world, reference):
    world.run("rf", 10)
    world.run("rf", 11, pairing_key="rf with an override")
    assert outcome(world, reference) == (1, ["regressed", "passed"])
    assert "no exact partner" in notes(world, reference)


def test_a_run_with_an_override_does_not_stand_in_for_the_expected_one(world, reference):
    world.run("rf", 9, pairing_key="rf with an override")
    assert outcome(world, reference) == (1, ["missing", "passed"])


def test_a_yaml_that_goes_bad_then_good_then_bad_again(world, reference):
    bad = world.run("rf", 11, config={"model": {"depth": 1}})
    good = world.run("rf", 10)
    for folder, status in ((good, "passed"), (bad, "regressed"), (good, "passed")):
        world.attempt(folder)
        assert outcome(world, reference)[1] == [status]


def test_a_later_seed_hides_neither_a_failed_nor_a_bad_one(world, reference):
    bad = world.run("rf", 11, code_hash="edited")
    world.attempt(world.run("rf", 10.1, seed=1, draw=1))
    assert outcome(world, reference) == (1, ["regressed"])
    world.attempt(bad, "failed", cause="out of memory")
    world.attempt(world.run("rf", 9.9, seed=2, draw=2))
    assert outcome(world, reference) == (1, ["failed"])
    assert notes(world, reference) == "seed 0: out of memory"


@pytest.mark.parametrize("how", ["skipped", "unavailable", "failed", "unfinished", "full", "gone"])
def test_an_older_record_does_not_answer_for_the_last_attempt(world, reference, how):
    folder = world.run("rf", 10)
    if how == "full":
        world.attempt(folder).write_bytes(b"")
    elif how == "gone":
        world.attempt(folder, run_id="rf-deleted")
    else:
        world.attempt(folder, how)
    assert outcome(world, reference) == (1, ["failed"])


def test_a_pairing_that_a_sweep_always_skips_is_no_failure(world, reference):
    folder = world.run("rf", 10)
    for place in (world.results, reference):
        world.attempt(folder, "skipped", into=place, pairing_key="senseless")
    assert outcome(world, reference) == (0, ["passed"])


@pytest.mark.parametrize(
    ("error", "draw", "status"),
    [
        (10 + 1e-9, 0, "passed"),  # another order of a sum
        (10.2, 0, "regressed"),
        (10.05, 0, "regressed"),  # small, and on every molecule
        (10.05, 9, "passed"),  # as if another seed
        (10.2, 9, "regressed"),
        (9, 9, "passed"),
    ],
)
@pytest.mark.parametrize("has_data", [True, False])
def test_a_shared_seed_is_held_to_its_own_score(world, reference, error, draw, status, has_data):
    world.run("rf", error, draw=draw)
    world.available = has_data
    needs_data = (error, draw) == (10.05, 0)
    assert outcome(world, reference)[1] == ["passed" if needs_data and not has_data else status]


def test_one_worse_seed_is_not_averaged_away(world, reference):
    for seed, error in enumerate([10.2, 9.5, 9.5]):
        world.run("rf", error, seed=seed, draw=seed)
    assert outcome(world, reference) == (1, ["regressed"])


def test_new_seeds_seldom_trip_the_quick_suite():
    runs = grouped(
        (e for e in load_entries(REFERENCE) if e.record.run), lambda e: e.run.pairing_key
    )
    scores = [[entry.error for entry in seeds] for seeds in runs.values() if len(seeds) >= 5]
    spreads = [np.std(own, ddof=1) / np.mean(own) for own in scores if len(set(own)) > 1]
    draws = 1 + np.random.default_rng(0).normal(size=(2000, 6, len(spreads))) * spreads
    trips = [
        any(on_new_seeds(cell[:5], cell[5:], len(spreads)).excess > 0 for cell in suite.T.tolist())
        for suite in draws
    ]
    assert len(spreads) >= 8 and np.mean(trips) < 0.01


def test_a_reference_that_did_not_finish_passes_nothing(world, reference):
    world.run("rf", 10)
    world.attempt(world.run("gpr", 99), "unfinished", into=reference)
    assert outcome(world, reference) == (1, ["failed", "passed"])
    assert "the reference's seed 0" in notes(world, reference)


@pytest.mark.parametrize("side", ["reference", "results"])
def test_cut_predictions_fail_on_either_side(world, reference, side):
    folder = world.run("rf", 10)
    path = (folder if side == "results" else reference / "rf-0") / "predictions.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert outcome(world, reference) == (1, ["failed"])


@pytest.mark.parametrize("leaked_reference", [True, False])
def test_molecules_that_were_seen_cannot_hide_a_regression(world, tmp_path, leaked_reference):
    honest = world.predictions(10)
    leaky = world.predictions(11)
    leaky.iloc[:24, 0] = world.test.rows["value"].iloc[:24]
    world.run("rf", 0, predictions=honest, seen=24 * leaked_reference, into=tmp_path / "old")
    folder = world.run("rf", 0, predictions=leaky, seen=24)
    assert Entry.read(folder).error < 10
    assert outcome(world, tmp_path / "old") == (1, ["regressed"])
    world.available = False
    assert outcome(world, tmp_path / "old") == (3, ["not comparable"])


def test_other_training_rows_that_are_no_earlier_version_are_not_comparable(world, reference):
    world.train = replace(world.train, rows=world.train.rows[1:])
    world.run("rf", 10)
    assert outcome(world, reference) == (3, ["not comparable"])


def test_changed_data_is_not_comparable(world, reference):
    world.change_labels()
    world.run("rf", 10)
    assert outcome(world, reference) == (3, ["not comparable"])


def test_failed_and_missing_runs_fail(world, reference):
    world.run("gpr", 8, into=reference)
    world.run("rf", 10)
    assert outcome(world, reference) == (1, ["missing", "passed"])
    world.attempt(reference / "gpr-5", "failed", into=world.results, cause="a segmentation fault")
    assert outcome(world, reference) == (1, ["failed", "passed"])


def test_the_committed_reference_expects_the_quick_suite_alone(world, reference, monkeypatch):
    config = {"task": {"name": "made_up"}}
    quick = [
        SimpleNamespace(pairing_key=k, name=k, command=k, config=config) for k in ("rf", "esol")
    ]
    monkeypatch.setattr(gate, "REFERENCE", reference)
    monkeypatch.setattr(suites, "recipes", lambda suite, _: {"quick": quick}[suite])
    world.run("too_slow_for_ci", 8, into=reference)
    world.run("esol", 20, into=reference)
    world.run("rf", 10)
    assert outcome(world, None) == (1, ["missing", "passed"])
    world.run("esol", 20)
    assert outcome(world, None) == (0, ["passed", "passed"])


@pytest.mark.parametrize("name", ["record.json", "predictions.csv"])
def test_nan_fails(world, reference, name):
    path = world.run("rf", 10) / name
    text = path.read_text()
    as_nan = text.replace('"rmse": ', '"rmse": NaN, "was": ', 1)
    path.write_text(as_nan if name == "record.json" else f"{text}another,nan\n")
    assert outcome(world, reference) == (1, ["failed", "missing"][: 1 + (name == "record.json")])


def test_an_empty_comparison_fails(world, tmp_path):
    (tmp_path / "empty").mkdir()
    assert outcome(world, tmp_path / "empty") == (1, ["failed"])
    world.run("rf", 10)
    assert outcome(world, tmp_path / "empty") == (1, ["failed", "new"])


@pytest.mark.parametrize(
    ("seed", "error", "status"),
    [(0, 10, "passed"), (0, 10.05, "regressed"), (1, 10.4, "passed"), (1, 10.6, "regressed")],
)
def test_one_reference_seed(world, tmp_path, seed, error, status):
    world.run("rf", 10, into=tmp_path / "one")
    world.run("rf", error, seed=seed)
    assert outcome(world, tmp_path / "one")[1] == [status]
    assert ("one reference seed" in notes(world, tmp_path / "one")) == bool(seed)


def test_markdown_and_junit(world, reference, bench, tmp_path):
    world.run("rf", 11, name="a|b <i>\x1b @team")
    world.run("extra", 11)
    files = ["--markdown", tmp_path / "gate.md", "--junit", tmp_path / "gate.xml"]
    status, out, _ = bench("check", "--results", world.results, "--against", reference, *files)
    assert status == 1 and out == (tmp_path / "gate.md").read_text()
    assert out.startswith("## Regression gate: failed") and r"a\|b \<i\>  \@team" in out
    suite = ElementTree.parse(tmp_path / "gate.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert suite.find("testcase/failure").get("message") == "regressed"


@pytest.mark.public_data
def test_a_slightly_degraded_forest_trips_the_gate_and_a_new_seed_does_not(
    tmp_path, bench, monkeypatch
):
    """On a private task, a split of D300. Its results then verify, and make a board."""
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "data"))
    bench("data", "export", "d300", "--out", tmp_path / "d300.csv")
    added = ["--name", "gated", "--target", "value", "--unit", "log10"]
    assert bench("data", "add", tmp_path / "d300.csv", *added)[0] == 0

    def run(folder, *overrides):
        cell = ["task=gated", "model=rf", f"results={tmp_path / folder}"]
        assert jobs.run([*cell, *overrides]).status == "done"

    for seed in range(5):
        run("reference", f"seed={seed}")
    run("reseeded", "seed=5")
    run("degraded", "model.min_samples_leaf=10")
    (reseeded,) = gate.check(tmp_path / "reseeded", tmp_path / "reference").cells
    cells = gate.check(tmp_path / "degraded", tmp_path / "reference").cells
    absent, degraded = sorted(cells, key=lambda cell: cell.status)
    assert absent.status == "missing"  # a run with an override does not stand in for the plain one
    assert reseeded.status == "passed" and reseeded.result != reseeded.reference
    assert degraded.status == "regressed" and degraded.result < 1.1 * degraded.reference

    assert bench("verify", "--results", tmp_path / "reference")[:2] == (0, "5 verified\n")
    site = ["--out", tmp_path / "site", "--no-reference", "--publish", "gated"]
    assert bench("board", "--results", tmp_path / "reference", *site)[0] == 0
    assert 'id="parity"' in next(tmp_path.glob("site/entries/*.html")).read_text()
