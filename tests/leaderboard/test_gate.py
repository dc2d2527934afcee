from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from bench.leaderboard import gate
from bench.records import attempts
from bench.records.schema import Attempt
from bench.runs import jobs, suites


@pytest.fixture
def reference(world, tmp_path):
    for seed, error in enumerate([10.0, 10.1, 9.9, 10.05, 9.95]):  # 5 standard errors are 0.433
        world.run("rf", error, seed=seed, into=tmp_path / "reference")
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
    world.run("rf", 11, pairing_key="rf with an override")
    assert outcome(world, reference) == (1, ["regressed"])
    assert "no exact partner" in notes(world, reference)


def test_changed_data_is_not_comparable(world, reference):
    world.change_labels()
    world.run("rf", 10)
    assert outcome(world, reference) == (3, ["not comparable"])


def test_failed_and_missing_runs_fail(world, reference):
    world.run("gpr", 8, into=reference)
    world.run("rf", 10)
    assert outcome(world, reference) == (1, ["missing", "passed"])
    cause = {"created": "", "command": "", "cause": "a segmentation fault"}
    attempts.finish(
        world.results,
        Attempt(seed=0, status="failed", pairing_key="gpr", name="gpr", task="made_up", **cause),
    )
    assert outcome(world, reference) == (1, ["failed", "passed"])


def test_the_committed_reference_expects_the_quick_suite_alone(world, reference, monkeypatch):
    quick = [SimpleNamespace(pairing_key=key) for key in ("rf", "esol")]
    monkeypatch.setattr(gate, "REFERENCE", reference)
    monkeypatch.setattr(suites, "recipes", {"quick": quick}.get)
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
    assert outcome(world, reference) == (1, ["failed", "missing"])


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
    assert "one reference seed" in notes(world, tmp_path / "one")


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
    (degraded,) = gate.check(tmp_path / "degraded", tmp_path / "reference").cells
    assert reseeded.status == "passed" and reseeded.result != reseeded.reference
    assert degraded.status == "regressed" and degraded.result < 1.1 * degraded.reference

    assert bench("verify", "--results", tmp_path / "reference")[:2] == (0, "5 verified\n")
    site = ["--out", tmp_path / "site", "--no-reference"]
    assert bench("board", "--results", tmp_path / "reference", *site)[0] == 0
    assert 'id="parity"' in next(tmp_path.glob("site/entries/*.html")).read_text()
