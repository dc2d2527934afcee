"""Time and memory at size, from a cold cache."""

import subprocess
import sys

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
AUDIT = """
import sys, pandas
from bench.chem.audit import audit
print(audit(*pandas.read_pickle(sys.argv[1])).n_overlap)
"""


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


@pytest.fixture(scope="module")
def million(varied, tmp_path_factory):
    """There are not so many real ones at hand, so each methyl group is extended in many ways."""
    real = varied(130_000)
    ends = [f"{end}{'C' * n}" for end in ("C", "N", "O", "F", "Cl", "S", "Br") for n in range(4)]
    made = pd.concat([end + real[real.str.match("C[CNOcn]")] for end in ends]).drop_duplicates()
    rows = made.sample(1_000_000, random_state=0).to_frame("smiles")
    rows["value"] = np.random.default_rng(0).normal(-3, 1, len(rows))
    rows.to_csv(file := tmp_path_factory.mktemp("million") / "rows.csv", index=False)
    return file


@pytest.mark.public_data
@pytest.mark.parametrize("work", ["add", "predict"])
def test_a_million_rows(work, million, compare, benchmark, peak_bytes, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "sets"))
    words = {
        "add": ["data", "add", million, "--name", "big", "--target", "value", "--unit", "log10"],
        "predict": ["predict", "solubility", million, "--out", "out.csv"],
    }
    peak, _ = compare(lambda: peak_bytes([sys.executable, "-m", "bench", *words[work]]))
    benchmark.extra_info["peak_gb"] = peak / 1e9
    if work == "add":
        assert len(bench.load_data("big", "train")) == pytest.approx(700_000, rel=0.1)
    else:
        assert pd.read_csv(tmp_path / "out.csv")["prediction"].count() > 990_000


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
        pd.to_pickle((smiles[:SIZE], smiles[start : start + 1320]), file := tmp_path / "sides")
        return int(subprocess.check_output([sys.executable, "-c", AUDIT, file]))

    assert min(compare(lambda: audited(SIZE - 101), lambda: audited(SIZE - 100))) >= 100


def test_scores_and_intervals_of_56970(metered):
    values, errors = np.random.default_rng(0).normal(size=(2, SIZE))
    rows = pd.DataFrame({"smiles": "C", "value": values}, map(str, range(SIZE)))
    task = TaskInfo(name="made_up", title="Made up", quantity="value", unit="", tolerance=0.5)
    predictions = (rows["value"] + errors).to_frame("prediction")
    scores, _ = metered(score, predictions, Dataset("test", "Test", rows), task)
    low, high = scores.intervals["rmse"]
    assert low < 1 < high
