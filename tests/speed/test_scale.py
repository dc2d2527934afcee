"""Time and memory at ten times D5697's size, from a cold cache."""

import numpy as np
import pandas as pd
import pytest

from bench import catalog
from bench.chem.audit import audit
from bench.dataset import Dataset, TaskInfo
from bench.featurizing import featurize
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


def test_rdkit_descriptors_of_56970(metered, smiles):
    rows = pd.DataFrame({"smiles": smiles[:SIZE]})
    features, failures = metered(featurize, catalog.featurizer_configs(["rdkit"]), rows)
    assert len(features) + len(failures) == SIZE
    assert len(failures) < SIZE / 100


def test_audit_of_56970_against_1320(metered, smiles):
    train, test = smiles[:SIZE], smiles[SIZE - 100 : SIZE + 1220]  # 100 are on both sides
    assert 100 <= metered(audit, train, test).n_overlap < len(test) / 2


def test_scores_and_intervals_of_56970(metered):
    values, errors = np.random.default_rng(0).normal(size=(2, SIZE))
    rows = pd.DataFrame({"smiles": "C", "value": values}, map(str, range(SIZE)))
    task = TaskInfo(name="made_up", title="Made up", quantity="value", unit="", tolerance=0.5)
    predictions = (rows["value"] + errors).to_frame("prediction")
    scores, _ = metered(score, predictions, Dataset("test", "Test", rows), task)
    low, high = scores.intervals["rmse"]
    assert low < 1 < high
