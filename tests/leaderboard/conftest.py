"""A made-up task, and records on it whose errors a test can choose."""

import itertools

import numpy as np
import pandas as pd
import pytest

from bench import catalog
from bench.dataset import Benchmark, Dataset, Subset, TaskInfo
from bench.errors import DataUnavailable
from bench.leaderboard import entries, gate, queries
from bench.records import read_record, write_record
from bench.records.schema import (
    Attempt,
    Leaks,
    OutsideData,
    Record,
    Resample,
    Run,
    Trial,
    Validation,
)
from bench.scoring import score, score_mean, score_unseen, score_values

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
        self.others = {}  # further tasks, each with its test set

    def load_benchmark(self, task, train=None, config_dir=None):
        if not self.available:
            raise DataUnavailable("the made-up data is away")
        info, test = self.others.get(task, (self.task, self.test))
        return Benchmark(info, self.train, test)

    def load_test(self, task, train=None, config_dir=None):
        benchmark = self.load_benchmark(task)
        return benchmark.task, benchmark.test

    def data_config(self, task, train=None, config_dir=None):
        return self.task.model_dump(), {"name": train or self.train.name}

    def next_task(self, name, **changes):
        """Later runs are on another task of the same property."""
        self.others[self.task.name] = self.task, self.test
        self.task = self.task.model_copy(update={"name": name, **changes})
        self.test = dataset(name, range(1, 7), 2 + len(self.others))

    def attempt(self, folder, status="done", into=None, **changes):
        """Try again the command that made this record."""
        record = read_record(folder)
        attempt = Attempt(
            pairing_key=record.run.pairing_key,
            seed=record.run.seed,
            name=record.name,
            task=record.task.name,
            created=f"2030-01-01T00:00:00.{next(self._numbers):03}+00:00",
            status=status,
            run_id=record.run_id if status == "done" else None,
        ).model_copy(update=changes)
        file = (into or folder.parent) / "attempts" / f"{attempt.pairing_key}.{attempt.seed}.json"
        file.parent.mkdir(exist_ok=True)
        file.write_text(attempt.model_dump_json())
        return file

    def change_labels(self):
        self.test = Dataset("test", self.test.label, self.test.rows.eval("value = value + 1"))

    def predictions(self, error, draw=0):
        noise = np.random.default_rng([draw, 7]).normal(size=len(self.test.rows))
        noise *= error / np.sqrt(np.mean(noise**2))
        return (self.test.rows["value"] + noise).to_frame("prediction")

    def run(
        self,
        model,
        error,
        *,
        draw=0,
        into=None,
        validated=False,
        name=None,
        seen=None,
        method="studentized",
        predictions=None,
        **details,
    ):
        """Write a run whose RMSE is exactly `error`. Later calls are newer.

        With `seen`, it has pretrained weights that saw so many of the test molecules.
        """
        number = next(self._numbers)
        predictions = self.predictions(error, draw) if predictions is None else predictions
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
        if seen is not None:
            ids = self.test.rows.index[:seen].tolist()
            plain["outside_data"] = [OutsideData(name="weights", n_compounds=99, overlap_ids=ids)]
            plain["unseen"] = score_unseen(predictions, self.test, self.task, ids) if ids else None
        scores, subsets = score(predictions, self.test, self.task, method)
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
            mean_baseline=score_mean(self.train, self.test, self.task, method),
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
    monkeypatch.setattr(catalog, "data_config", made.data_config)
    return made


@pytest.fixture
def committed(tmp_path, monkeypatch):
    """An empty folder in place of the committed reference."""
    folder = tmp_path / "committed"
    folder.mkdir()
    for module in (entries, gate, queries):
        monkeypatch.setattr(module, "REFERENCE", folder)
    return folder


@pytest.fixture
def bench(capsys):
    """Run a command in this process: its status, standard output and standard error."""
    from bench.cli import main

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call
