"""The gate and `verify` on runs that are really made, from YAML files and registered sets."""

import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest

import bench as api
from bench import records
from bench.leaderboard import gate
from bench.runs import jobs

TOY = Path(__file__).parents[1] / "fixtures" / "toy"


def statuses(tmp_path, **options):
    return [c.status for c in gate.check(tmp_path / "new", tmp_path / "old", **options).cells]


def test_the_gate_follows_a_yaml_through_its_edits(tmp_path, bench):
    conf = shutil.copytree(TOY, tmp_path / "conf")
    model, task = conf / "model" / "noisy.yaml", conf / "task" / "toy.yaml"
    good = model.read_text()

    def run(folder, text, *words):
        model.write_text(text)
        words = ["task=toy", "model=noisy", f"results={tmp_path / folder}", *words]
        return bench("run", *words, "--config-dir", conf)[0]

    run("old", good)
    bad = good.replace("alpha: 1.0", "alpha: 1000.0")
    for text, status in [
        *((bad, "regressed"), (good, "passed"), (bad, "regressed")),
        *((good + "  - [", "failed"), (good, "passed")),
        *((good + "only_for: [another]", "failed"), (good, "passed")),
    ]:
        run("new", text)
        assert statuses(tmp_path) == [status]

    verify = ["verify", "--results", tmp_path / "new"]
    assert bench(*verify)[0] == 3
    task.write_text(task.read_text().replace("tolerance: 0.5", "tolerance: 0.1"))
    assert bench(*verify, "--config-dir", conf)[:2] == (0, "2 verified\n")


@pytest.fixture
def measured():
    rows = runpy.run_path(str(TOY / "toy_data.py"))["rows"]
    return pd.concat([rows("train"), rows("test")]).sample(frac=1, random_state=0)


def test_a_set_that_has_grown_is_gated_on_the_molecules_of_both_versions(
    tmp_path, bench, measured, monkeypatch
):
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "data"))
    added = {"name": "growing", "target": "value", "unit": "log10"}

    def run(folder, *words):
        words = ["task=growing", "model=noisy", f"results={tmp_path / folder}", *words]
        return records.read_record(jobs.run(words, TOY).folder)

    api.add_data(measured[:70], **added)
    first = run("old")
    api.add_data(measured[70:], **added, append=True)
    assert run("new").test.n > first.test.n
    run("new", "model.alpha=1e6")

    degraded, plain = gate.check(tmp_path / "new", tmp_path / "old").cells
    assert (degraded.status, plain.status) == ("regressed", "passed")
    assert plain.reference == pytest.approx(first.scores.rmse)
    assert f"on the {first.test.n} test molecules" in plain.notes[1]
    assert bench("verify", "--results", tmp_path / "old")[:2] == (0, "1 verified\n")
    later = bench("score", first.run_id, "--later", "--results", tmp_path / "old")
    assert later[0] == 0 and later[1].startswith("On 20 molecules")
