"""Time and memory at size, from a cold cache."""

import numpy as np
import pandas as pd
import pytest

import bench
from bench.chem.audit import audit
from bench.dataset import Dataset, TaskInfo
from bench.runtime import workers
from bench.runtime.meter import measured
from bench.scoring import score
from bench.tasks import melting_open

SIZE = 56_970


@pytest.fixture(scope="module")
def smiles():
    return melting_open._structures().sample(frac=1, random_state=0)


@pytest.fixture
def metered(compare, benchmark, tmp_path, monkeypatch):
    """Calls a function in a new process. The peak memory is that process's, without workers."""

    def with_cost(function, *arguments):
        with measured() as cost:
            result = function(*arguments)
        return result, cost

    def run(*call):
        monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
        (result, cost), _ = compare(lambda: workers.call(with_cost, *call))
        benchmark.extra_info["peak_mb"] = cost.peak_memory_mb
        return result

    return run


@pytest.mark.public_data
@pytest.mark.parametrize("count", [10_000, 100_000], ids="{}_rows".format)
def test_data_add_with_a_butina_split_against_a_plain_one(
    count, compare, command, varied, tmp_path, monkeypatch
):
    rows = varied(count).to_frame("smiles")
    rows["value"] = np.random.default_rng(0).normal(-3, 1, count)
    rows.to_csv(tmp_path / "rows.csv", index=False)

    def add(split):
        monkeypatch.setenv("BENCH_CACHE", str(tmp_path / split))
        options = ["--name", split, "--split", split, "--target", "value", "--unit", "log mol/L"]
        command("data", "add", "rows.csv", *options)

    compare(lambda: add("butina"), lambda: add("random"))
    sizes = [len(bench.load_data(name, "train")) for name in ("butina", "random")]
    assert sizes == pytest.approx([0.7 * count] * 2, rel=0.15)


@pytest.mark.public_data
def test_cold_export_of_the_extended_set(compare, command, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    compare(lambda: command("data", "export", "extended", "--out", "rows.csv"))
    assert len(pd.read_csv(tmp_path / "rows.csv")) > 9_000


def test_audit_of_56970_against_1320(metered, smiles):
    train, test = smiles[:SIZE], smiles[SIZE - 100 : SIZE + 1220]  # 100 are on both sides
    assert 100 <= metered(audit, train, test).n_overlap < len(test) / 2


def test_audit_against_another_test_set_after_the_first(compare, smiles, tmp_path, monkeypatch):
    """The peer is the first audit. Each has a new process."""
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))

    def audited(start):
        workers.stop_workers()
        return workers.call(audit, smiles[:SIZE], smiles[start : start + 1320]).n_overlap

    assert min(compare(lambda: audited(SIZE - 101), lambda: audited(SIZE - 100))) >= 100


def test_scores_and_intervals_of_56970(metered):
    values, errors = np.random.default_rng(0).normal(size=(2, SIZE))
    rows = pd.DataFrame({"smiles": "C", "value": values}, map(str, range(SIZE)))
    task = TaskInfo(name="made_up", title="Made up", quantity="value", unit="", tolerance=0.5)
    predictions = (rows["value"] + errors).to_frame("prediction")
    scores, _ = metered(score, predictions, Dataset("test", "Test", rows), task)
    low, high = scores.intervals["rmse"]
    assert low < 1 < high
