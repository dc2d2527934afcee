"""The measurements and predictions behind records, where they can be had."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from bench import catalog
from bench.dataset import RELATION, DataRef, Dataset, TaskInfo
from bench.errors import BenchError, DataUnavailable, InputError
from bench.features import Array
from bench.records import PREDICTIONS, read_predictions
from bench.scoring import join, signed_errors

from .entries import Entry
from .papers import challenge

T = TypeVar("T")


class NoEvidence(BenchError):
    """A record's data is absent or has changed, so its stored scores cannot be recomputed."""

    exit_status = 3


class Evidence:
    """Loads each data set once, and hands it out only to records made on that very content."""

    def __init__(self, *, scores_only: bool = False) -> None:
        self.scores_only = scores_only
        self._loaded: dict[tuple[str | None, ...], Any] = {}
        self._tests: dict[tuple[str, str], tuple[TaskInfo, Dataset]] = {}  # by task and content
        self._paired: dict[Entry, pd.DataFrame] = {}

    def _once(self, key: tuple[str | None, ...], load: Callable[[], T]) -> T:
        if self.scores_only:
            raise NoEvidence("this site was built from the stored scores alone")
        if key not in self._loaded:
            try:
                self._loaded[key] = load()
            except (DataUnavailable, InputError) as error:
                self._loaded[key] = error
        found = self._loaded[key]
        if isinstance(found, BenchError):
            raise NoEvidence(str(found))
        return found  # type: ignore[no-any-return]

    def _test(self, entry: Entry) -> tuple[TaskInfo, Dataset]:
        task, train = entry.record.task.name, entry.split.name if entry.split else None

        def load() -> None:
            info, test = catalog.load_test(task, train)
            self._tests[task, test.ref.hash] = info, replace(test, rows=test.rows.sort_index())

        wanted = (task, entry.record.test.hash)
        if wanted not in self._tests:
            self._once(("test", task, train), load)
        if wanted not in self._tests:
            raise _changed(entry.record.test)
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

        def load() -> tuple[Dataset, DataRef]:
            train = catalog.load_benchmark(entry.record.task.name, split.name).train
            return train, train.ref

        train, found = self._once(("train", split.name), load)
        if found.hash != split.hash:
            raise _changed(split)
        return train

    def predictions(self, entry: Entry) -> pd.DataFrame:
        if entry.record.kind == "challenge":
            sheets = self._once(("challenge",), challenge.predictions_by_code)
            if entry.record.name not in sheets:
                raise InputError(f"The challenge had no entry {entry.record.name!r}")
            return sheets[entry.record.name].reindex(self.test(entry).rows.index)
        if (stored := read_predictions(entry.folder)) is None:
            raise InputError(f"{entry.folder} has no {PREDICTIONS}")
        return stored

    def paired(self, entry: Entry) -> pd.DataFrame:
        """`value`, `prediction` and any `std`, in the order of the ids."""
        if entry not in self._paired:
            test = self.test(entry)
            try:
                # One index serves all entries, which halves what they hold in memory.
                self._paired[entry] = join(self.predictions(entry), test).set_axis(test.rows.index)
            except (InputError, ValueError) as error:
                raise InputError(f"{entry.id}: {error}") from error
        return self._paired[entry]

    def errors(self, entries: list[Entry]) -> Array:
        """Predicted minus measured: a row for each of these entries, which share a test set."""
        return np.stack([errors_of(self.paired(entry)) for entry in entries])


def errors_of(paired: pd.DataFrame) -> Array:
    return signed_errors(paired["value"], paired["prediction"], paired.get(RELATION))


def _changed(recorded: DataRef) -> NoEvidence:
    return NoEvidence(f"{recorded.label} has changed since the record was made")
