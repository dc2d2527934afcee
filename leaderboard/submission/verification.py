"""Every stored score, worked out again from the predictions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from bench.errors import InputError
from bench.records import VALIDATION, read_predictions
from bench.scoring import Scores, score, score_mean, score_unseen, score_values

from ..entries import Entry, boards_of
from ..evidence import Evidence, NoEvidence
from ..ranking.stored import Stored, compute_ties, field_key
from .suspicions import copied_labels

_ROUNDING = 1e-7  # the order of a sum differs between machines


@dataclass(frozen=True)
class Verdict:
    subject: str
    status: Literal["verified", "differs", "not comparable"]
    details: Sequence[str] = ()


def _differences(where: str, stored: Any, found: Any) -> Iterator[str]:
    stored, found = (
        side.model_dump() if isinstance(side, BaseModel)
        else dict(enumerate(side)) if isinstance(side, list | tuple)
        else side
        for side in (stored, found)
    )  # fmt: skip
    if isinstance(stored, dict) and isinstance(found, dict):
        for key in stored | found:
            yield from _differences(f"{where}.{key}", stored.get(key), found.get(key))
    elif isinstance(stored, float) and isinstance(found, float):
        if not math.isclose(stored, found, rel_tol=_ROUNDING, abs_tol=_ROUNDING):
            yield f"{where}: stored {stored:.9g}, recomputed {found:.9g}"
    elif stored != found:
        yield f"{where}: stored {stored!r:.60}, recomputed {found!r:.60}"


class _Verifier:
    def __init__(self) -> None:
        self.evidence = Evidence()
        self._baselines: dict[tuple[str, str, str], Scores] = {}

    def verdict(self, folder: Path) -> Verdict:
        details: list[str] = []
        try:
            for difference in self._check(Entry.read(folder)):
                details.append(difference)
        except NoEvidence as reason:
            if not details:
                return Verdict(folder.name, "not comparable", [str(reason)])
        except (InputError, ValueError, KeyError) as fault:
            details.append(str(fault))
        return Verdict(folder.name, "differs" if details else "verified", details)

    def _check(self, entry: Entry) -> Iterator[str]:
        record, evidence = entry.record, self.evidence
        test, task, paired = evidence.test(entry), evidence.task(entry), evidence.paired(entry)
        predictions = paired.drop(columns="value")
        scores, subsets = score(predictions, test, task, method := record.scores.interval_method)
        yield from _differences("run_id", record.run_id, entry.folder.name)
        for field in ("metric", "post_hoc"):
            yield from _differences(field, getattr(record.task, field), getattr(task, field))
        yield from _differences("scores", record.scores, scores)
        yield from _differences("subsets", record.subsets, subsets)
        if record.kind == "submission":
            values = paired["value"].to_numpy(), paired["prediction"].to_numpy()
            yield from _differences(
                "copies_labels", entry.unranked, bool(copied_labels(*values, task))
            )
        if (declared := record.declaration) and declared.unseen:
            unseen = score_unseen(predictions, test, task, declared.overlap_ids, method)
            yield from _differences("unseen", declared.unseen, unseen)
        if record.mean_baseline and entry.split:
            key = (task.name + method, record.test.hash, entry.split.hash)
            if key not in self._baselines:
                self._baselines[key] = score_mean(evidence.train(entry), test, task, method)
            yield from _differences("mean_baseline", record.mean_baseline, self._baselines[key])
        if record.run and record.run.validation:
            stored = [resample.scores for resample in record.run.validation.resamples]
            yield from _differences("validation", stored, self._resamples(entry, task.tolerance))

    def _resamples(self, entry: Entry, tolerance: float) -> list[Scores]:
        if (held_out := read_predictions(entry.folder, VALIDATION)) is None:
            raise InputError(f"{entry.folder} has no {VALIDATION}")
        labels = self.evidence.train(entry).rows["value"]
        return [
            score_values(
                labels.loc[rows.index],
                rows["prediction"],
                tolerance,
                bootstrap=False,
                method=entry.record.scores.interval_method,
            )
            for _, rows in held_out.groupby("resample")
        ]


def verify(folders: Sequence[Path]) -> Iterator[Verdict]:
    """A verdict on each record, then on the ties that are stored beside the sound ones."""
    verifier, sound = _Verifier(), []
    for folder in folders:
        yield (verdict := verifier.verdict(folder))
        if verdict.status == "verified":
            sound.append(folder)
    for parent in dict.fromkeys(folder.parent for folder in sound):
        stored = Stored.read(parent).ties
        for board in boards_of(Entry.read(folder) for folder in sound if folder.parent == parent):
            if ties := stored.get(field_key(board)):
                details = list(_differences("ties", ties, compute_ties(board, verifier.evidence)))
                yield Verdict(
                    f"ties on {board.test.label}", "differs" if details else "verified", details
                )
