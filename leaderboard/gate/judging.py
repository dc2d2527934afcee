"""One command's results against its reference records."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bench import records
from bench.errors import InputError

from ..entries import METHOD_GROUPS, Entry, grouped, latest_of, newest_code
from ..evidence import Evidence, NoEvidence
from .cells import WORST_FIRST, Cell, Status
from .limits import SharedMolecules, limits


def _refuse_damaged(entry: Entry) -> None:
    predictions = records.read_predictions(entry.folder)
    if (
        predictions is None
        or len(predictions) != entry.record.test.n
        or not np.isfinite(predictions["prediction"]).all()
        or records.damaged_files(entry.folder, entry.record)
    ):
        raise InputError(f"{entry.folder} has predictions that are missing, altered or not finite")


def _changes(prefix: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in filter("about".__ne__, old | new):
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


def _data(entry: Entry) -> tuple[Any, ...]:
    record = entry.record
    return record.test.hash, record.train and record.train.hash, record.task.metric


def _against(reference: list[Entry], results: list[Entry], evidence: Evidence, cells: int) -> Cell:
    """For results that were all made alike."""
    result, task = results[0], results[0].record.task
    by_data = grouped(reference, _data)
    reference = newest_code(by_data.get(_data(result)) or by_data[_data(latest_of(reference))])
    for entry in reference:
        _refuse_damaged(entry)
    if reference[0].record.task.metric != task.metric:
        raise NoEvidence("the metric changed")
    shared = SharedMolecules(reference, results, evidence)
    worst = max(limits(shared, cells), key=lambda limit: limit.excess)
    notes = [worst.note] if worst.note else []
    if not shared.whole:
        notes.append(f"on the {len(shared.rows):,} test molecules that both have and neither saw")
    if worst.before - worst.after > worst.allowed:
        notes.append("scores better: renew the reference if the change was meant")
    if abs(worst.after - worst.before) > worst.allowed:
        notes += [f"likely cause: {cause}" for cause in _likely_causes(reference[0], result)]
    elif reference[0].run.versions != result.run.versions:
        notes.append("library versions differ")
    status: Status = "regressed" if worst.excess > 0 else "passed"
    figures = worst.before, worst.after, worst.allowed
    return Cell(result.record.name, task.name, status, notes, task.metric, *figures)


def judge(reference: list[Entry], results: list[Entry], evidence: Evidence, cells: int) -> Cell:
    """The worst verdict on any seed. Good seeds of other code must not water down a bad one."""
    latest, found = latest_of(results), []
    name, task = latest.record.name, latest.record.task
    newest_first = sorted(results, key=lambda entry: entry.last_given, reverse=True)
    for alike in grouped(newest_first, lambda entry: (entry.made_by, _data(entry))).values():
        try:
            for entry in alike:
                _refuse_damaged(entry)
            cell = (
                _against(reference, alike, evidence, cells)
                if reference
                else Cell(
                    name,
                    task.name,
                    "new",
                    ["no reference record"],
                    task.metric,
                    result=latest.error,
                )
            )
        except NoEvidence as reason:
            cell = Cell(name, task.name, "not comparable", [str(reason)])
        except InputError as fault:
            cell = Cell(name, task.name, "failed", [str(fault)])
        if latest not in alike:
            seeds = ",".join(str(entry.run.seed) for entry in alike)
            cell = replace(cell, notes=[f"seed={seeds}, last run before a change", *cell.notes])
        found.append(cell)
    return min(found, key=lambda cell: WORST_FIRST.index(cell.status))
