"""A made-up task, and records on it whose errors a test can choose."""

import itertools

import numpy as np
import pandas as pd
import pytest

from bench import catalog
from bench.dataset import Benchmark, Dataset, Subset, TaskInfo
from bench.errors import DataUnavailable
from bench.records import write_record
from bench.records.schema import Leaks, Record, Resample, Run, Trial, Validation
from bench.scoring import score, score_mean, score_values

TASK = TaskInfo(
    name="made_up",
    title="Made-up melting",
    property="made_up",
    quantity="melting point",
    unit="K",
    tolerance=30,
    noise_floor=(2, 3),
    subsets={"middle": Subset(label="Middle", low=350, high=450)},
)
HEADS = ["O", "N", "Cl", "OC(=O)", "c1ccccc1", "N#C", "Br", "S"]


def dataset(name, lengths, seed):
    smiles = [head + "C" * length for length in lengths for head in HEADS]
    values = np.random.default_rng(seed).normal(400, 60, len(smiles)).round(1)
    ids = pd.Index([f"{name}-{number:02}" for number in range(len(smiles))], name="id")
    names = [f"Compound_{test_id}" for test_id in ids]
    rows = pd.DataFrame({"smiles": smiles, "value": values, "name": names}, ids)
    return Dataset(name, f"The {name} set", rows)


class World:
    """Stands in for the catalog, so that a test can take the data away or change it."""

    def __init__(self, results):
        self.results, self.task, self.available = results, TASK, True
        self.train, self.test = dataset("train", range(7, 11), 1), dataset("test", range(1, 7), 2)
        self._numbers = itertools.count()
        self._baseline = score_mean(self.train, self.test, TASK)

    def load_benchmark(self, task, train=None):
        if not self.available:
            raise DataUnavailable("the made-up data is away")
        return Benchmark(self.task, self.train, self.test)

    def load_test(self, task, train=None):
        return self.task, self.load_benchmark(task).test

    def change_labels(self):
        self.test = Dataset("test", self.test.label, self.test.rows.eval("value = value + 1"))

    def predictions(self, error, draw=0):
        noise = np.random.default_rng([draw, 7]).normal(size=len(self.test.rows))
        noise *= error / np.sqrt(np.mean(noise**2))
        return (self.test.rows["value"] + noise).to_frame("prediction")

    def run(self, model, error, *, draw=0, into=None, validated=False, name=None, **details):
        """Write a run whose RMSE is exactly `error`. Later calls are newer."""
        number, predictions = next(self._numbers), self.predictions(error, draw)
        validation, held_out = self._validation(error, draw) if validated else (None, None)
        trials = [
            Trial(
                resample=None, number=n, params={"depth": n}, state="complete", rmse=error + n % 3
            )
            for n in range(6 * validated)
        ]
        plain = {
            "command": f"bench run task=made_up model={model}",
            "config": {"model": {"depth": 3}, "train_range": None},
            "pairing_key": model,
            "fit_key": "fit",
            "code_hash": "code",
            "seed": 0,
            "search": "none",
            "protocol": "holdout",
            "budget": "holdout; untuned",
            "versions": {"numpy": "1.0"},
            "hardware": {"cores": 2},
            "seconds": {},
            "cpu_seconds": 1.0 + number,
            "peak_memory_mb": 100,
            "audit": Leaks(),
        }
        scores, subsets = score(predictions, self.test, TASK)
        record = Record(
            run_id=f"{model}-{number}",
            name=name or model,
            kind="run",
            created=f"2030-01-01T00:00:00.{number:03}+00:00",
            task=self.task,
            test=self.test.ref,
            train=self.train.ref,
            featurizer="rdkit",
            model=model,
            scores=scores,
            subsets=subsets,
            mean_baseline=self._baseline,
            run=Run(**plain | details, validation=validation, trials=trials),
        )
        return write_record(into or self.results, record, predictions, held_out)

    def _validation(self, error, draw):
        rng, resamples, frames = np.random.default_rng(draw), [], []
        for number in range(4):
            labels = self.train.rows["value"].iloc[number::4]
            predicted = labels + rng.normal(0, error, len(labels))
            resamples.append(Resample(scores=score_values(labels, predicted, 30, bootstrap=False)))
            frames.append(pd.DataFrame({"resample": number, "prediction": predicted}))
        return Validation(splits_hash="same", resamples=resamples), pd.concat(frames)


@pytest.fixture
def world(tmp_path, monkeypatch):
    made = World(tmp_path / "results")
    made.results.mkdir()
    monkeypatch.setattr(catalog, "load_benchmark", made.load_benchmark)
    monkeypatch.setattr(catalog, "load_test", made.load_test)
    monkeypatch.setattr(catalog, "data_config", lambda task, train=None: ({}, {"name": "train"}))
    return made


@pytest.fixture
def bench(capsys):
    """Run a command in this process: its status, standard output and standard error."""
    from bench.cli import main

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call
