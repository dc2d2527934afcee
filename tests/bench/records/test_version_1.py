"""Records that release 0.1.0 wrote, byte for byte."""

import json
import shutil
from pathlib import Path

import pytest

from bench import records
from bench.records.attempts import read_failures
from bench.runs import jobs
from bench.runs.recipe import Recipe

FIXTURES = Path(__file__).parents[2] / "fixtures"
STORED, TOY = FIXTURES / "records_v1", FIXTURES / "toy"
NESTED = [
    "model.alpha=2",
    "protocol=nested",
    "protocol.resamples=2",
    "train_range=[-3,0]",
    "seed=3",
]


def holds(new, old):
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("folder", records.record_folders(STORED), ids=lambda path: path.name)
def test_every_stored_value_is_read(folder):
    old = json.loads((folder / records.RECORD).read_text())
    record = records.read_record(folder)
    del old["schema_version"]
    if old["run"]:
        pairs = old["run"].pop("audit")
        assert record.run.audit.n_near_neighbours == len(pairs["near_neighbours"])
        assert record.run.audit.overlap_ids == [test for test, _ in pairs["overlap"]]
        assert len(records.read_predictions(folder)) == record.scores.n
    assert holds(record.model_dump(mode="json"), old)


def test_an_old_record_pairs_with_its_run_of_today(tmp_path):
    old = records.read_record(next(STORED.glob("noisy-*")))
    words = ["task=toy", "model=noisy", "model.fault=null", *NESTED, f"results={tmp_path}"]
    new = records.read_record(jobs.run(words, TOY).folder)
    assert (new.run.pairing_key, new.run.settings) == (old.run.pairing_key, old.run.settings)
    assert new.run.validation.splits_hash == old.run.validation.splits_hash
    assert (new.train, new.test) == (old.train, old.test)
    assert Recipe.from_record(old, TOY).estimator["alpha"] == 2


def test_an_old_failure_stands_until_its_run_is_tried_again(tmp_path):
    results = shutil.copytree(STORED, tmp_path / "results")
    (failure,) = read_failures(results)
    assert (failure.seed, failure.cause) == (3, "ZeroDivisionError: on purpose")
    jobs.run(["task=toy", "model=noisy", "model.fault=bug", *NESTED, f"results={results}"], TOY)
    (again,) = read_failures(results)
    assert again.created != failure.created
