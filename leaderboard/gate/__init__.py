"""The regression gate: the last attempt at each run, against reference records."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bench.errors import InputError
from bench.records.attempts import read_attempts
from bench.records.schema import Attempt

from ..entries import (
    DEFAULT_RESULTS,
    REFERENCE,
    Entry,
    folders_in,
    grouped,
    latest_of,
    with_attempts,
)
from ..evidence import Evidence
from .cells import Cell, Check
from .judging import judge

__all__ = ["DEFAULT_SUITE", "Cell", "Check", "check"]
DEFAULT_SUITE = "quick"


@dataclass(frozen=True)
class _Folder:
    """By pairing key, which stands for a task, a training set, a method and a protocol."""

    runs: dict[str, list[Entry]]  # the last of each seed
    unfinished: dict[str, list[Attempt]]  # last attempts that left no record
    unreadable: list[Cell]

    @classmethod
    def read(cls, place: Path | None) -> Self:
        entries, unreadable = [], []
        for folder in folders_in(place):
            try:
                entries.append(Entry.read(folder))  # refuses a score that is NaN
            except InputError as fault:
                unreadable.append(Cell(folder.name, "", "failed", [str(fault)]))
        place = place or DEFAULT_RESULTS
        runs = with_attempts((entry for entry in entries if entry.record.run), place)
        last = map(latest_of, grouped(runs, lambda e: (e.run.pairing_key, e.run.seed)).values())
        ids = {entry.id for entry in runs}
        unfinished = (a for a in read_attempts(place) if a.status != "done" or a.run_id not in ids)
        return cls(
            grouped(last, lambda entry: entry.run.pairing_key),
            grouped(unfinished, lambda attempt: attempt.pairing_key),
            unreadable,
        )

    def failures(self, key: str, whose: str, *, expected: bool) -> Iterator[Cell]:
        """A sweep skips pairings that make no sense. That is a failure only for one that did."""
        for attempt in self.unfinished.get(key, []):
            if attempt.status != "skipped" or expected or key in self.runs:
                named = self.runs[key][0].record if key in self.runs else None
                cause = attempt.cause or f"its record {attempt.run_id} is gone"
                note = f"{whose}seed {attempt.seed}: {cause}"
                names = (named.name, named.task.name) if named else (attempt.name, attempt.task)
                yield Cell(*names, "failed", [note])


def _nearest(result: Entry, reference: dict[str, list[Entry]]) -> list[Entry]:
    """The reference runs of the same method, or else the plainest of its model and featurizer."""

    def kind(entry: Entry) -> tuple[object, ...]:
        record = entry.record
        data = record.task.name, entry.train_name, entry.run.config.get("train_range")
        return *data, record.featurizer, record.model

    def distance(runs: list[Entry]) -> tuple[object, ...]:
        other = runs[0]
        return (
            other.method != result.method,
            other.run.search != result.run.search,
            len(other.record.name),
        )

    alike = (runs for runs in reference.values() if kind(runs[0]) == kind(result))
    return min(alike, key=distance, default=[])


def _expected(reference: _Folder, suite: str | None, config_dir: Path | None) -> dict[str, Cell]:
    """What to report for each run that must be there, if it is not."""
    if suite is None:
        wanted = {
            key: (runs[0].record.name, runs[0].record.task.name, runs[0].run.command)
            for key, runs in reference.runs.items()
        }
    else:
        from bench.runs.suites import recipes

        wanted = {
            recipe.pairing_key: (recipe.name, recipe.config["task"]["name"], recipe.command)
            for recipe in recipes(suite, config_dir)
        }
    return {
        key: Cell(name, task, "missing", [f"not run: {command}"])
        for key, (name, task, command) in wanted.items()
    }


def check(
    results: Path | None = None,
    against: Path | None = None,
    suite: str | None = None,
    config_dir: Path | None = None,
) -> Check:
    """Compare the last attempt at each run with its reference.

    The runs of `suite` must be there. With no suite, that is every run of `against`, or the quick
    suite of the committed reference, which holds far more.
    """
    suite = suite or (None if against else DEFAULT_SUITE)
    reference, ours = _Folder.read(against or REFERENCE), _Folder.read(results)
    expected, evidence = _expected(reference, suite, config_dir), Evidence(config_dir=config_dir)
    cells = [*reference.unreadable, *ours.unreadable]
    keys = {*expected, *ours.runs, *ours.unfinished, *(() if suite else reference.unfinished)}
    # Only a model that the seed moves can raise a false alarm.
    noisy = sum(len({e.error for e in reference.runs.get(key, [])}) > 1 for key in ours.runs)
    for key in sorted(keys):
        failures = [
            *reference.failures(key, "the reference's ", expected=False),
            *ours.failures(key, "", expected=key in expected or key in reference.runs),
        ]
        if failures:
            cells += failures
        elif key in ours.runs:
            partner = reference.runs.get(key) or _nearest(ours.runs[key][0], reference.runs)
            cells.append(cell := judge(partner, ours.runs[key], evidence, max(noisy, 1)))
            if partner and key not in reference.runs:
                cell.notes.insert(0, f"no exact partner: compared with {partner[0].record.name}")
        elif key in expected:
            cells.append(expected[key])
    if all(cell.status == "new" for cell in cells):
        note = "no result has a reference record, so nothing was compared"
        cells.append(Cell("the comparison", "", "failed", [note]))
    return Check(sorted(cells, key=lambda cell: (cell.status == "passed", cell.task, cell.name)))
