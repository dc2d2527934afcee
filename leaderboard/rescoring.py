"""A record's scores worked out again from its predictions: to check, renew or convert them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bench.data.units import Unit, from_stored, reverses, shown_unit
from bench.dataset import RELATION, TaskInfo
from bench.errors import InputError
from bench.records import VALIDATION, read_predictions
from bench.records.schema import Record
from bench.scoring import (
    IntervalMethod,
    Scores,
    join,
    mean_predictions,
    members,
    score_joined,
    subsets_of,
)

from .entries import Entry
from .evidence import Evidence, NoEvidence

GIVEN = "given"  # as a unit: the one that each set's own file had
_LARGEST = 1e30  # powers of larger numbers would overflow the scorer's sums
_FREE_OF_UNITS = ("within", "coverage")  # the tolerance and the intervals stay as they were set


def _converted(rows: pd.DataFrame, unit: Unit) -> pd.DataFrame:
    with np.errstate(over="ignore"):
        values = from_stored(rows[["value", "prediction"]], unit, rows["smiles"])
    if not (np.abs(values) < _LARGEST).all():
        raise InputError(f"Some predictions are too far off to be scored in {unit.name}.")
    rows = rows.drop(columns="std", errors="ignore").assign(
        value=values[:, 0], prediction=values[:, 1]
    )
    return rows.replace({RELATION: {"<": ">", ">": "<"}}) if reverses(unit) else rows


def _held_out(entry: Entry, train: pd.DataFrame) -> list[pd.DataFrame]:
    if (predicted := read_predictions(entry.folder, VALIDATION)) is None:
        raise InputError(f"{entry.folder} has no {VALIDATION}")
    labels = train.filter(["smiles", "value", RELATION])
    return [
        labels.loc[rows.index].assign(prediction=rows["prediction"])
        for _, rows in predicted.groupby("resample")
    ]


def rescored(
    entry: Entry,
    evidence: Evidence,
    task: TaskInfo,
    method: IntervalMethod = "studentized",
    unit: Unit | None = None,
) -> Record:
    """The record with every score made anew, by `task`'s tolerance and subsets."""

    def scores_of(rows: pd.DataFrame, *, bootstrap: bool = True) -> Scores:
        stored = score_joined(rows, task.tolerance, bootstrap=bootstrap, method=method)
        if unit is None:
            return stored
        shown = score_joined(_converted(rows, unit), task.tolerance, bootstrap=bootstrap)
        kept = {name: ends for name, ends in stored.intervals.items() if name in _FREE_OF_UNITS}
        same = stored.model_dump(include=set(_FREE_OF_UNITS))
        return shown.model_copy(update=same | {"intervals": shown.intervals | kept})

    record, test = entry.record.model_copy(deep=True), evidence.test(entry)
    smiles: dict[str, Any] = {"smiles": test.rows["smiles"]}
    rows = evidence.paired(entry).assign(**smiles)
    record.task, record.scores = task, scores_of(rows)
    record.subsets = {
        name: scores_of(rows[inside])
        for name, subset in subsets_of(task, rows).items()
        if (inside := members(rows, subset)).any()
    }
    if record.unseen and (source := record.run or record.declaration):
        source.unseen = scores_of(rows.drop(record.seen_ids))
    if record.mean_baseline and entry.split:
        constant = join(mean_predictions(evidence.train(entry), test), test)
        record.mean_baseline = scores_of(constant.assign(**smiles))
    if record.run and record.run.validation:
        parts, resamples = (
            _held_out(entry, evidence.train(entry).rows),
            record.run.validation.resamples,
        )
        if len(parts) != len(resamples):
            raise InputError(f"{VALIDATION} has {len(parts)} of {len(resamples)} resamples")
        for resample, part in zip(resamples, parts, strict=True):
            resample.scores = scores_of(part, bootstrap=False)
    return record


def with_new_subsets(entries: Iterable[Entry], evidence: Evidence) -> list[Entry]:
    """The entries, with the user's old records rescored where their task has gained a subset."""

    def renewed(entry: Entry) -> Entry:
        record = entry.record
        if record.scores.interval_method == "percentile" and not entry.is_reference:
            with suppress(NoEvidence, InputError):
                subsets = evidence.configs(record.task.name)[0].get("subsets") or {}
                if subsets.keys() - record.task.subsets.keys():
                    return replace(entry, record=rescored(entry, evidence, evidence.task(entry)))
        return entry

    return [renewed(entry) for entry in entries]


def in_unit(entry: Entry, evidence: Evidence, wanted: str) -> Entry:
    """The entry with measurements and predictions converted, and scored in that unit."""
    task = entry.record.task
    unit = shown_unit(task.unit, task.given_unit if wanted == GIVEN else wanted)
    if unit.name == task.unit:
        return entry
    record = rescored(entry, evidence, task, unit=unit)
    record.task = task.model_copy(update={"unit": unit.name, "noise_floor": None})
    return replace(entry, record=record, stored_task=task)
