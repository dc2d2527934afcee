"""The regression gate: results against reference records, one cell for each pairing key."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, Literal

import numpy as np

from bench.errors import InputError
from bench.records import read_predictions
from bench.records.attempts import read_failures

from ..entries import (
    DEFAULT_RESULTS,
    METHOD_GROUPS,
    REFERENCE,
    Entry,
    folders_in,
    grouped,
    newest_code,
)

Status = Literal["regressed", "failed", "missing", "not comparable", "new", "passed"]
DEFAULT_SUITE = "quick"
STANDARD_ERRORS = 5  # a new seed passes 99.6% of the time against five reference seeds
ROUNDING_SHARE = 0.001  # of the reference score, for a model that no seed moves
UNMEASURED_SHARE = 0.05  # for another seed, where one reference seed gives no spread


@dataclass(frozen=True)
class Cell:
    name: str
    task: str
    status: Status
    notes: list[str] = field(default_factory=list)
    metric: str = ""
    reference: float | None = None
    result: float | None = None
    tolerance: float | None = None


@dataclass(frozen=True)
class Check:
    cells: list[Cell]

    @property
    def exit_status(self) -> int:
        found = {cell.status for cell in self.cells}
        if found & {"regressed", "failed", "missing"}:
            return 1
        return 3 if "not comparable" in found else 0


def tolerance(reference: Sequence[Entry], results: Sequence[Entry]) -> tuple[float, str | None]:
    """How much worse the mean score may be, and a note if no measured spread says so."""
    scores = [entry.error for entry in reference]
    floor = ROUNDING_SHARE * fmean(scores)
    if len(scores) > 1:
        standard_error = stdev(scores) * math.sqrt(1 / len(scores) + 1 / len(results))
        return max(floor, STANDARD_ERRORS * standard_error), None
    if {entry.run.seed for entry in results} == {reference[0].run.seed}:
        return floor, "one reference seed: the same seed must repeat its score"
    note = f"one reference seed: the spread is unmeasured, and {UNMEASURED_SHARE:.0%} is assumed"
    return UNMEASURED_SHARE * fmean(scores), note


def _changes(prefix: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _changes(f"{prefix}{key}.", old.get(key), new.get(key))
    elif old != new:
        yield f"{prefix[:-1]} {old} → {new}"


def _likely_causes(old: Entry, new: Entry) -> list[str]:
    """They explain a difference, and never excuse it."""
    settings = [
        change
        for group in METHOD_GROUPS
        for change in _changes(f"{group}.", old.run.config.get(group), new.run.config.get(group))
    ]
    found = {
        "settings": settings,
        "versions": list(_changes("", old.run.versions, new.run.versions)),
    }
    causes = [f"{what} changed: {', '.join(changes)}" for what, changes in found.items() if changes]
    return causes + ["the code changed"] * (old.run.code_hash != new.run.code_hash)


def _data(entry: Entry) -> dict[str, Any]:
    record = entry.record
    return {
        "test set": record.test.hash,
        "training set": record.train and record.train.hash,
        "metric": record.task.metric,
    }


def _compare(reference: list[Entry], results: list[Entry]) -> Cell:
    latest = max(results, key=lambda entry: entry.record.created)
    results = newest_code([entry for entry in results if _data(entry) == _data(latest)])
    name, task = latest.record.name, latest.record.task
    if not reference:
        return Cell(
            name, task.name, "new", ["no reference record"], task.metric, result=latest.error
        )
    alike = [entry for entry in reference if _data(entry) == _data(latest)]
    if not alike:
        old = _data(newest_code(reference)[0])
        changed = [f"the {what} changed" for what, now in _data(latest).items() if now != old[what]]
        return Cell(name, task.name, "not comparable", changed)
    alike = newest_code(alike)
    before, after = (fmean(entry.error for entry in side) for side in (alike, results))
    allowed, doubt = tolerance(alike, results)
    status: Status = "passed" if after - before <= allowed else "regressed"
    notes = [doubt] if doubt else []
    if before - after > allowed:
        notes.append("better than the reference: renew it")
    if abs(after - before) > allowed:
        notes += [f"likely cause: {cause}" for cause in _likely_causes(alike[0], latest)]
    elif alike[0].run.versions != latest.run.versions:
        notes.append("library versions differ")
    return Cell(name, task.name, status, notes, task.metric, before, after, allowed)


def _sound_run(folder: Path) -> Entry | None:
    entry = Entry.read(folder)  # refuses a score that is NaN
    if entry.record.run is None:
        return None
    predictions = read_predictions(folder)
    if predictions is None or not np.isfinite(predictions["prediction"]).all():
        raise InputError(f"{folder} has predictions that are missing or not finite")
    return entry


def _by_pairing(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    return grouped((e for e in entries if e.record.run), lambda entry: entry.run.pairing_key)


def _nearest(result: Entry, reference: dict[str, list[Entry]]) -> str | None:
    """The key of the plainest reference run of the same method on the same data."""

    def method(entry: Entry) -> tuple[Any, ...]:
        record = entry.record
        data = record.task.name, record.train and record.train.name
        return *data, entry.run.config.get("train_range"), record.featurizer, record.model

    alike = [runs[0] for runs in reference.values() if method(runs[0]) == method(result)]
    alike.sort(key=lambda entry: (entry.run.search != result.run.search, len(entry.record.name)))
    return alike[0].run.pairing_key if alike else None


def check(
    results: Path | None = None, against: Path | None = None, suite: str | None = None
) -> Check:
    """Compare each result with its reference.

    A reference cell without a result is missing if it is in `suite`. With no suite, that is every
    cell of `against`, or the quick suite of the committed reference, which holds far more.
    """
    reference = _by_pairing([Entry.read(folder) for folder in folders_in(against or REFERENCE)])
    expected = set(reference)
    if suite or against is None:
        from bench.runs.suites import recipes

        expected &= {recipe.pairing_key for recipe in recipes(suite or DEFAULT_SUITE)}

    cells: list[Cell] = []
    runs: list[Entry] = []
    for folder in folders_in(results):
        try:
            runs += filter(None, [_sound_run(folder)])
        except InputError as fault:
            cells.append(Cell(folder.name, "", "failed", [str(fault)]))
    failures = {found.pairing_key: found for found in read_failures(results or DEFAULT_RESULTS)}
    cells += [Cell(found.name, found.task, "failed", [found.cause]) for found in failures.values()]
    finished = _by_pairing(runs)
    expected -= failures.keys()
    for key in finished.keys() - failures.keys():
        partner = key if key in reference else _nearest(finished[key][0], reference)
        cell = _compare(reference[partner] if partner else [], finished[key])
        if partner and partner != key:
            cell.notes.insert(
                0, f"no exact partner: compared with {reference[partner][0].record.name}"
            )
        cells.append(cell)
        expected -= {partner}
    for key in expected:
        wanted = newest_code(reference[key])[0]
        note = f"not run: {wanted.run.command}"
        cells.append(Cell(wanted.record.name, wanted.record.task.name, "missing", [note]))
    if all(cell.status == "new" for cell in cells):
        note = "no result has a reference record, so nothing was compared"
        cells.append(Cell("the comparison", "", "failed", [note]))
    return Check(sorted(cells, key=lambda cell: (cell.status == "passed", cell.task, cell.name)))
