"""Records as entries of a board: the user's own, merged with the committed reference."""

import logging
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from bench.dataset import DataRef, TaskInfo
from bench.errors import InputError
from bench.records import RECORD, read_record, record_folders
from bench.records.attempts import read_attempts
from bench.records.schema import Record, Run
from bench.runtime.cache import digest

log = logging.getLogger(__name__)
REFERENCE = Path(__file__).parent / "reference"
DEFAULT_RESULTS = Path("results")
METHOD_GROUPS = ("model", "featurizer", "search")
_NO_PART_OF_A_METHOD = ("protocol", "task")

T = TypeVar("T")
Key = TypeVar("Key", bound=Hashable)


def grouped(items: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def _without_prose(config: Any) -> Any:
    if not isinstance(config, dict):
        return config
    return {key: _without_prose(value) for key, value in config.items() if key != "about"}


@dataclass(frozen=True, eq=False)
class Entry:
    record: Record
    folder: Path
    attempted: str = ""  # when a command last gave this record, whether it made it or found it
    also_local: bool = False  # a reference record that the user's folder holds too
    stored_task: TaskInfo | None = None  # where the scores have been converted to another unit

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
    def train_name(self) -> str:
        return self.record.train.name if self.record.train else ""

    @property
    def train_label(self) -> str:
        return self.record.train.label if self.record.train else ""

    @property
    def held_out(self) -> float:
        """The share of the training rows that each of a validated run's resamples holds out."""
        assert self.run.validation and self.record.train
        protocol = self.run.config.get("protocol") or {}
        if share := protocol.get("held_out") or 1 / protocol.get("folds", float("inf")):
            return float(share)
        sizes = [resample.scores.n for resample in self.run.validation.resamples]
        return sum(sizes) / len(sizes) / self.record.train.n

    @cached_property
    def method(self) -> str:
        """The key of board, gate and ranking: model, featurizer, departures from the YAMLs."""
        record = self.record
        if record.run is None:
            return record.name
        name = " / ".join(dict.fromkeys(filter(None, (record.model, record.featurizer))))
        settings = [
            f"{key}={value}"
            for key, value in sorted(record.run.settings.items())
            if key.partition(".")[0] not in _NO_PART_OF_A_METHOD
        ]
        return f"{name} ({', '.join(settings)})" if settings else name

    @property
    def recipe(self) -> Hashable:
        """Equal for the runs of one method on one training set."""
        return (self.method, self.train_name) if self.record.run else self.id

    @property
    def last_given(self) -> str:
        return max(self.record.created, self.attempted)

    @cached_property
    def definition(self) -> str:
        """A hash of what the method's name stood for: the settings in its YAML files."""
        return digest([_without_prose(self.run.config.get(group)) for group in METHOD_GROUPS])

    @property
    def made_from(self) -> Hashable:
        return self.definition, self.record.train and self.record.train.hash

    @property
    def made_by(self) -> Hashable:
        """Equal for runs of a method that differ in the seed or the built-in protocol alone."""
        return self.made_from, self.run.code_hash, tuple(sorted(self.run.versions.items()))

    @property
    def uses_outside_data(self) -> bool:
        return bool(self.record.run and self.record.run.outside_data)

    @property
    def seen_by_weights(self) -> set[str]:
        outside = self.record.run.outside_data if self.record.run else []
        return {test_id for weights in outside for test_id in weights.overlap_ids}

    @cached_property
    def why_unranked(self) -> str | None:
        if self.record.declaration and self.record.declaration.copies_labels:
            return "it copies the labels"
        if seen := len(self.seen_by_weights):
            return f"its weights saw {seen:,} of the {self.record.test.n:,} test molecules"
        return None

    @property
    def unranked(self) -> bool:
        return self.why_unranked is not None

    @cached_property
    def is_reference(self) -> bool:
        return self.folder.parent == REFERENCE

    @property
    def is_local(self) -> bool:
        return self.also_local or not self.is_reference


def latest_of(entries: Iterable[Entry]) -> Entry:
    return max(entries, key=lambda entry: entry.last_given)


def newest_code(runs: Sequence[Entry]) -> list[Entry]:
    """The runs made like the latest, by lowest seed and then by fullest protocol."""
    made_by = latest_of(runs).made_by
    current = (entry for entry in runs if entry.made_by == made_by)
    newest_first = sorted(current, key=lambda entry: entry.last_given, reverse=True)
    return sorted(newest_first, key=lambda e: (e.run.seed, -len(e.validation_errors)))


def _standing(runs: Sequence[Entry]) -> Iterator[Entry]:
    """Those of one folder's runs of a recipe that no later run has replaced."""
    made_from = latest_of(runs).made_from
    same = [entry for entry in runs if entry.made_from == made_from]
    for command in grouped(same, lambda entry: entry.run.pairing_key).values():
        yield from map(latest_of, grouped(newest_code(command), lambda e: e.run.seed).values())


def _outcome(entry: Entry) -> Hashable:
    """Equal for runs that gave the same predictions, whatever they were called or made with."""
    record = entry.record
    scores = f"{record.scores.rmse:.6g} {record.scores.mae:.6g}"
    return record.model, record.featurizer, record.train and record.train.hash, scores


def by_score(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.unranked, entry.error, entry.id))


@dataclass(frozen=True, eq=False)
class Board:
    """The entries on one test set, by content hash."""

    entries: list[Entry]  # by score

    @cached_property
    def latest(self) -> Entry:
        return latest_of(self.entries)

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
    def superseded(self) -> set[Entry]:
        """Runs whose command has since given another record. The reference is judged apart."""
        found = set()
        for runs in (runs for runs in self.recipes.values() if len(runs) > 1):
            sides = [e for e in runs if e.is_local], [e for e in runs if e.is_reference]
            found |= set(runs).difference(*(_standing(side) for side in sides if side))
        return found

    @cached_property
    def twins(self) -> dict[Entry, Entry]:
        """The user's runs that repeat a reference run, each with that run."""
        runs = [e for e in self.entries if e.record.run and e not in self.superseded]
        known = {(e.method, _outcome(e)): e for e in runs if e.is_reference}
        alike = {outcome: entry for (_, outcome), entry in known.items()}
        return {
            entry: known.get((entry.method, _outcome(entry)), alike[_outcome(entry)])
            for entry in runs
            if not entry.is_reference and _outcome(entry) in alike
        }

    @cached_property
    def current(self) -> list[Entry]:
        """Every result once: each seed and protocol, and nothing that was superseded."""
        copies = {
            e for e, twin in self.twins.items() if twin.validation_errors or not e.validation_errors
        }
        return [e for e in self.entries if e not in self.superseded and e not in copies]

    @cached_property
    def listed(self) -> list[Entry]:
        """One entry for each method and training set, by score, which has no say in the choice.

        Where the user's YAML is not the reference's and gives other scores, both are listed.
        """
        once = (entry for entry in self.current if entry not in self.twins)
        groups = grouped(once, lambda e: (e.recipe, e.record.run and e.made_from)).values()
        return by_score(newest_code(runs)[0] if len(runs) > 1 else runs[0] for runs in groups)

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


def with_attempts(entries: Iterable[Entry], results: Path) -> list[Entry]:
    """A run that was found and not made again is as new as the attempt that found it."""
    dates = {attempt.run_id: attempt.created for attempt in read_attempts(results)}
    return [replace(entry, attempted=dates.get(entry.id, "")) for entry in entries]


def load_entries(results: Path | None = None, *, reference: bool = False) -> list[Entry]:
    """The user's records, and the reference records too if asked. Each id comes once."""
    if reference and results and not results.exists():
        log.warning("There is no results folder %s: showing the reference alone.", results)
        results = REFERENCE
    if results and results.resolve() == REFERENCE.resolve():
        return [Entry.read(folder) for folder in record_folders(REFERENCE)]
    own = with_attempts(map(Entry.read, folders_in(results)), results or DEFAULT_RESULTS)
    found = {entry.id: entry for entry in own}
    for entry in map(Entry.read, record_folders(REFERENCE) if reference else []):
        local = found.get(entry.id)
        found[entry.id] = (
            replace(entry, attempted=local.last_given, also_local=True) if local else entry
        )
    return list(found.values())
