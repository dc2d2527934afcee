"""Every stored score, worked out again from the predictions."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from bench.errors import InputError
from bench.records.schema import Record
from bench.scoring import score_joined

from ..entries import Entry, boards_of, grouped
from ..evidence import Evidence, NoEvidence
from ..ranking.methods import by_score_alone, compute_certainties, properties
from ..ranking.stored import FILE, Stored, compute_ties, field_key
from ..rescoring import rescored
from .suspicions import copied_labels

_ROUNDING = 1e-7  # the order of a sum differs between machines


@dataclass(frozen=True)
class Verdict:
    subject: str
    status: Literal["verified", "differs", "not comparable"]
    details: Sequence[str] = ()


def _differences(where: str, stored: Any, found: Any, scale: float = 1) -> Iterator[str]:
    """`scale` is the size of the errors: what is next to nothing beside it is rounding."""
    stored, found = (
        side.model_dump() if isinstance(side, BaseModel)
        else dict(enumerate(side)) if isinstance(side, list | tuple)
        else side
        for side in (stored, found)
    )  # fmt: skip
    if isinstance(stored, dict) and isinstance(found, dict):
        for key in stored | found:
            own = 1 if key in ("r2", "spearman") else scale
            yield from _differences(f"{where}.{key}", stored.get(key), found.get(key), own)
    elif isinstance(stored, float) and isinstance(found, float):
        if not math.isclose(stored, found, rel_tol=_ROUNDING, abs_tol=_ROUNDING * min(scale, 1)):
            yield f"{where}: stored {stored:.9g}, recomputed {found:.9g}"
    elif stored != found:
        yield f"{where}: stored {stored!r:.60}, recomputed {found!r:.60}"


def _scores(record: Record) -> dict[str, Any]:
    validation = record.run and record.run.validation
    return {
        **{
            name: getattr(record, name) for name in ("scores", "subsets", "unseen", "mean_baseline")
        },
        "validation": [each.scores for each in validation.resamples] if validation else [],
    }


def _check(entry: Entry, evidence: Evidence) -> Iterator[str]:
    """Scores are held to the tolerance and subsets that the record names, which may be old."""
    record, today, paired = entry.record, evidence.task(entry), evidence.paired(entry)
    method, scale = record.scores.interval_method, record.scores.rmse
    yield from _differences("run_id", record.run_id, entry.folder.name)
    yield from _differences("post_hoc", record.task.post_hoc, today.post_hoc)
    committed = entry.folder.with_name(FILE).exists()  # a pull request's copy of the reference too
    if committed or not record.run:
        yield from _differences("metric", record.task.metric, today.metric)
    if record.kind == "submission":
        if committed:  # an entrant does not choose the tolerance, and `refresh` renews it
            yield from _differences("tolerance", record.task.tolerance, today.tolerance)
        copied = copied_labels(paired["value"].to_numpy(), paired["prediction"].to_numpy(), today)
        yield from _differences("copies_labels", entry.unranked, bool(copied))
    # The test set's own scores come first, since they can be judged without the training set.
    whole = score_joined(paired, record.task.tolerance, method=method)
    yield from _differences("scores", record.scores, whole, scale)
    again = _scores(rescored(entry, evidence, record.task, method))
    for name, stored in _scores(record).items():
        if name != "scores":
            yield from _differences(name, stored, again[name], scale)


def _verdict(subject: str, differences: Callable[[], Iterable[str]]) -> Verdict:
    details: list[str] = []
    try:
        for difference in differences():
            details.append(difference)
    except NoEvidence as reason:
        if not details:
            return Verdict(subject, "not comparable", [str(reason)])
    except (InputError, ValueError, KeyError) as fault:
        details.append(str(fault))
    return Verdict(subject, "differs" if details else "verified", details)


def _comparisons(entries: list[Entry], stored: Stored, evidence: Evidence) -> Iterator[Verdict]:
    def verdict(subject: str, kept: Any, found: Any) -> Verdict:
        return _verdict(subject, lambda: _differences("ties", kept, found))

    for board in boards_of(entries):
        if ties := stored.ties.get(field_key(board)):
            yield verdict(f"ties on {board.test.label}", ties, compute_ties(board, evidence))
    for name in properties(entries, evidence) if stored.rankings else ():
        ranking = by_score_alone(entries, name, evidence)
        if kept := stored.rankings.get(ranking.key):
            yield verdict(f"ranking of {name}", kept, compute_certainties(ranking, evidence))


def verify(folders: Sequence[Path], config_dir: Path | None = None) -> Iterator[Verdict]:
    """A verdict on each record, then on the ties that are stored beside the sound ones."""
    evidence, sound = Evidence(config_dir=config_dir), []
    read = cache(Entry.read)
    for folder in folders:
        verdict = _verdict(folder.name, lambda: _check(read(folder), evidence))  # noqa: B023
        yield verdict
        if verdict.status == "verified":
            sound.append(read(folder))
    for parent, entries in grouped(sound, lambda entry: entry.folder.parent).items():
        yield from _comparisons(entries, Stored.read(parent), evidence)
