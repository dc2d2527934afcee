import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bench import cli, records
from bench.runs import jobs
from bench.runs.recipe import Recipe
from bench.runs.training import Training

TOY = Path(__file__).parents[2] / "fixtures" / "toy"


class Toy:
    """Runs on the made-up task, into one results folder."""

    folder = TOY

    def __init__(self, results):
        self.results = results

    def overrides(self, words):
        given = {word.partition("=")[0] for word in words}
        defaults = {"task": "toy", "model": "noisy", "results": self.results}
        return [*(f"{key}={value}" for key, value in defaults.items() if key not in given), *words]

    def run(self, *words):
        return jobs.run(self.overrides(words), TOY)

    def record(self, *words):
        outcome = self.run(*words)
        assert outcome.folder, outcome.reason
        return records.read_record(outcome.folder)

    def benchmark(self, *words):
        return Recipe.compose(self.overrides(words), TOY).benchmark()

    def training(self, *words):
        recipe = Recipe.compose(self.overrides(words), TOY)
        return Training(recipe, recipe.benchmark().train)

    def predictions(self, record, name=records.PREDICTIONS):
        return records.read_predictions(self.results / record.run_id, name)

    def arguments(self, words):
        return ["run", "--config-dir", str(TOY), *self.overrides(words)]

    def cli(self, *words):
        return cli.main(self.arguments(words))

    def start(self, *words, **environment):
        return subprocess.Popen(
            [sys.executable, "-m", "bench", *self.arguments(words)],
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            # A shell starts background jobs deaf to Ctrl-C, and their children inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def stored(self):
        """Everything that must not depend on how the runs were launched."""
        found = {}
        for folder in records.record_folders(self.results):
            record = records.read_record(folder)
            files = {path.name: path.read_text() for path in folder.glob("*.csv")}
            found[record.run_id] = (record.scores, record.run.tuned, record.run.trials, files)
        return found


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path / "results")


@pytest.fixture
def other(tmp_path):
    return Toy(tmp_path / "other-results")


@pytest.fixture
def new_cache(tmp_path, monkeypatch):
    """Call it to go on with an empty cache."""

    def switch(name="cache"):
        monkeypatch.setenv("BENCH_CACHE", str(tmp_path / name))
        return tmp_path / name

    return switch


@pytest.fixture
def fits(tmp_path, monkeypatch, new_cache):
    """Call it for the number of fits so far."""
    new_cache()
    log = tmp_path / "fits.log"
    log.touch()
    monkeypatch.setenv("BENCH_TOY_LOG", str(log))
    return lambda: len(log.read_text().split())
