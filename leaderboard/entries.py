"""Records as entries of a board: the user's own, merged with the committed reference."""

import logging
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from bench.dataset import DataRef, TaskInfo
from bench.errors import InputError
from bench.records import RECORD, read_record, record_folders
from bench.records.schema import Record, Run
from bench.runtime.cache import digest

log = logging.getLogger(__name__)
REFERENCE = Path(__file__).parent / "reference"
DEFAULT_RESULTS = Path("results")
SETTING_GROUPS = ("model", "featurizer", "search", "protocol")

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _settings(run: Run) -> str:
    return digest([run.config.get(group) for group in SETTING_GROUPS])


@dataclass(frozen=True, eq=False)
class Entry:
    record: Record
    folder: Path

    @classmethod
    def read(cls, folder: Path) -> "Entry":
        return cls(read_record(folder), folder)

    @property
    def id(self) -> str:
        return self.record.run_id

    @property
    def run(self) -> Run:
        """For an entry that is known to be a run."""
        assert self.record.run is not None
        return self.record.run

    @property
    def error(self) -> float:
        """The score that the task ranks by."""
        return float(getattr(self.record.scores, self.record.task.metric))

    @property
    def validation_errors(self) -> list[float]:
        validation = self.record.run and self.record.run.validation
        resamples = validation.resamples if validation else []
        return [getattr(resample.scores, self.record.task.metric) for resample in resamples]

    @property
    def split(self) -> DataRef | None:
        """The training set that goes with the entry's test set and its training mean."""
        declared = self.record.declaration
        return self.record.train or (declared.split if declared else None)

    @property
    def train_label(self) -> str:
        return self.record.train.label if self.record.train else ""

    @property
    def recipe(self) -> Hashable:
        """Equal for runs that differ only in seed, code or library versions."""
        run, train = self.record.run, self.record.train
        return (run.pairing_key, train and train.hash, _settings(run)) if run else self.id

    @property
    def unranked(self) -> bool:
        return bool(self.record.declaration and self.record.declaration.copies_labels)

    @property
    def is_reference(self) -> bool:
        return self.folder.parent == REFERENCE


def newest_code(runs: Sequence[Entry]) -> list[Entry]:
    """The runs with the code, versions and settings of the latest, lowest seed first."""

    def made_by(run: Run) -> tuple[object, ...]:
        return run.code_hash, run.versions, _settings(run)

    latest = made_by(max(runs, key=lambda entry: entry.record.created).run)
    current = [entry for entry in runs if made_by(entry.run) == latest]
    return sorted(current, key=lambda entry: (entry.run.seed, entry.id))


def by_score(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.unranked, entry.error, entry.id))


@dataclass(frozen=True, eq=False)
class Board:
    """The entries on one test set, by content hash."""

    entries: list[Entry]  # by score

    @cached_property
    def latest(self) -> Entry:
        return max(self.entries, key=lambda entry: entry.record.created)

    @property
    def task(self) -> TaskInfo:
        return self.latest.record.task

    @property
    def test(self) -> DataRef:
        return self.latest.record.test

    @property
    def has_reference(self) -> bool:
        return any(entry.is_reference for entry in self.entries)

    @property
    def key(self) -> str:
        return digest(self.task.name, self.task.metric, self.test.hash)[:12]

    @cached_property
    def recipes(self) -> dict[Hashable, list[Entry]]:
        return grouped(self.entries, lambda entry: entry.recipe)

    @cached_property
    def listed(self) -> list[Entry]:
        """One entry for each recipe, by score. The score has no say in which one it is."""
        return by_score(
            newest_code(runs)[0] if len(runs) > 1 else runs[0] for runs in self.recipes.values()
        )

    @property
    def ranked(self) -> list[Entry]:
        return [entry for entry in self.listed if not entry.unranked]


def boards_of(entries: Iterable[Entry]) -> list[Board]:
    """One board for each test set. Within a task, those with the most entries come first."""

    def test_set(entry: Entry) -> tuple[str, str, str]:
        return entry.record.task.name, entry.record.task.metric, entry.record.test.hash

    boards = [Board(by_score(group)) for group in grouped(entries, test_set).values()]
    return sorted(boards, key=lambda b: (b.task.name, -len(b.listed), b.test.name, b.key))


def folders_in(results: Path | None) -> list[Path]:
    """The records of a results folder. Only the default one (None) may be absent."""
    if results is None:
        return record_folders(DEFAULT_RESULTS)
    if not results.is_dir():
        raise InputError(f"There is no results folder {results}")
    return [results] if (results / RECORD).exists() else record_folders(results)


def load_entries(results: Path | None = None, *, reference: bool = False) -> list[Entry]:
    """The user's records, and the reference records too if asked. Each id comes once."""
    if reference and results and not results.exists():
        log.warning("There is no results folder %s: showing the reference alone.", results)
        results = REFERENCE
    folders = [*folders_in(results), *(record_folders(REFERENCE) if reference else [])]
    return list({entry.id: entry for entry in map(Entry.read, folders)}.values())
