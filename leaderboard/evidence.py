"""The measurements and predictions behind records, where they can be had."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bench import catalog
from bench.catalog import Config
from bench.dataset import RELATION, Benchmark, DataRef, Dataset, TaskInfo
from bench.errors import BenchError, DataUnavailable, InputError
from bench.features import Array
from bench.records import PREDICTIONS, read_predictions
from bench.runtime.cache import digest
from bench.scoring import join, signed_errors

from .entries import Entry
from .papers import challenge

T = TypeVar("T")


class NoEvidence(BenchError):
    """A record's data is absent or has changed, so its stored scores cannot be recomputed."""

    exit_status = 3


def _versions_in(config: Any) -> Iterator[int]:
    for key, value in _items(config):
        yield from [value] if key == "version" and type(value) is int else _versions_in(value)


def _items(config: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(config, dict):
        return config.items()
    return enumerate(config) if isinstance(config, list | tuple) else ()


def _at_version(config: Any, recorded: Any, otherwise: int) -> Any:
    """Today's config with the record's version numbers. Nothing else of a record is trusted."""
    if not isinstance(config, dict | list):
        return config
    theirs = dict(_items(recorded))
    own = {key: _at_version(value, theirs.get(key), otherwise) for key, value in _items(config)}
    if type(newest := own.get("version")) is int:
        wanted = theirs.get("version")
        own["version"] = min(newest, wanted if type(wanted) is int else otherwise)
    return own if isinstance(config, dict) else list(own.values())


class Evidence:
    """Loads each data set once, and hands it out only to records made on that very content."""

    def __init__(self, *, scores_only: bool = False, config_dir: Path | None = None) -> None:
        self.scores_only, self.config_dir = scores_only, config_dir
        self._loaded: dict[tuple[str | None, ...], Any] = {}
        self._tests: dict[tuple[str, str], tuple[TaskInfo, Dataset]] = {}  # by task and content
        self._trains: dict[str, Dataset] = {}  # by content
        self._paired: dict[Entry, pd.DataFrame] = {}

    def _once(self, key: tuple[str | None, ...], load: Callable[[], T]) -> T:
        if key not in self._loaded:
            try:
                self._loaded[key] = load()
            except (DataUnavailable, InputError) as error:
                self._loaded[key] = error
        found = self._loaded[key]
        if isinstance(found, BenchError):
            raise NoEvidence(str(found))
        return found  # type: ignore[no-any-return]

    def _load(self, key: tuple[str | None, ...], load: Callable[[], T]) -> T:
        if self.scores_only:
            raise NoEvidence("this site was built from the stored scores alone")
        return self._once(key, load)

    def configs(self, task: str, train: str | None = None) -> tuple[Config, Config]:
        """Of a task and a training set, by default its own. This loads no data."""
        load = partial(catalog.data_config, task, train, self.config_dir)
        return self._once(("config", task, train), load)

    def _keep_test(self, task: TaskInfo, test: Dataset) -> None:
        self._tests[task.name, test.ref.hash] = task, replace(test, rows=test.rows.sort_index())

    def _keep(self, benchmark: Benchmark) -> None:
        self._keep_test(benchmark.task, benchmark.test)
        self._trains[benchmark.train.ref.hash] = benchmark.train

    def _look_back(self, entry: Entry, wanted: DataRef, is_found: Callable[[], bool]) -> None:
        """Load earlier versions of the entry's sets, until the one that it was made on turns up."""
        if is_found():
            return
        today = list(
            self.configs(entry.record.task.name, entry.split.name if entry.split else None)
        )
        stored = entry.record.run.config if entry.record.run else {}
        for version in range(1, max(_versions_in(today), default=0) + 1):
            then = _at_version(today, [stored.get("task"), stored.get("train")], version)
            load = partial(catalog.benchmark_of, *then)
            self._load(("version", digest(then)), lambda: self._keep(load()))  # noqa: B023
            if is_found():
                return
        raise NoEvidence(f"{wanted.label} has changed since the record was made")

    def _test(self, entry: Entry) -> tuple[TaskInfo, Dataset]:
        names = entry.record.task.name, entry.split.name if entry.split else None
        wanted = (names[0], entry.record.test.hash)
        if wanted not in self._tests:
            self._load(
                ("test", *names),
                lambda: self._keep_test(*catalog.load_test(*names, self.config_dir)),
            )
            self._look_back(entry, entry.record.test, lambda: wanted in self._tests)
        return self._tests[wanted]

    def task(self, entry: Entry) -> TaskInfo:
        """The task as it is defined now, whatever the record says of it."""
        return self._test(entry)[0]

    def test(self, entry: Entry) -> Dataset:
        """With its rows in the order of their ids."""
        return self._test(entry)[1]

    def train(self, entry: Entry) -> Dataset:
        if (split := entry.split) is None:
            raise NoEvidence("the entry's training set is not known")
        if split.hash not in self._trains:
            names = entry.record.task.name, split.name
            self._load(
                ("train", *names),
                lambda: self._keep(catalog.load_benchmark(*names, self.config_dir)),
            )
            self._look_back(entry, split, lambda: split.hash in self._trains)
        return self._trains[split.hash]

    def predictions(self, entry: Entry) -> pd.DataFrame:
        if entry.record.kind == "challenge":
            sheets = self._load(("challenge",), challenge.predictions_by_code)
            if entry.record.name not in sheets:
                raise InputError(f"The challenge had no entry {entry.record.name!r}")
            return sheets[entry.record.name].reindex(self.test(entry).rows.index)
        if (stored := read_predictions(entry.folder)) is None:
            raise InputError(f"{entry.folder} has no {PREDICTIONS}")
        return stored

    def paired(self, entry: Entry) -> pd.DataFrame:
        """`value`, any `relation`, `prediction` and any `std`, in the order of the ids."""
        if entry not in self._paired:
            test = self.test(entry)
            try:
                self._paired[entry] = join(self.predictions(entry), test)
            except (InputError, ValueError) as error:
                raise InputError(f"{entry.id}: {error}") from error
        return self._paired[entry]

    def errors(self, entries: list[Entry]) -> Array:
        """Predicted minus measured: a row for each of these entries, which share a test set."""
        return np.stack([errors_of(self.paired(entry)) for entry in entries])


def errors_of(paired: pd.DataFrame) -> Array:
    return signed_errors(paired["value"], paired["prediction"], paired.get(RELATION))
