"""One ranking of methods across all the test sets of a property."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import geometric_mean

import numpy as np

from bench.errors import InputError, unknown_name
from bench.runtime.cache import digest
from bench.scoring import join, mean_predictions
from bench.scoring.overall import Overall, SetErrors
from bench.scoring.statistics import ALPHA

from .. import wording
from ..entries import Board, Entry, boards_of, grouped, latest_of
from ..evidence import Evidence, NoEvidence, errors_of
from .stored import Certainty, Stored

# Tasks in which each of these training sets brings its own test set.
_SPLITS = {"melting_point": ("bradberg", "enamine", "ochem", "butina_0.4", "butina_0.6", "all")}
# Nearly all molecules of the first task are in the second, which takes its place in a ranking.
_GIVES_WAY = {"melting_open": "melting_point"}


@dataclass(frozen=True, eq=False)
class RankedSet:
    """A test set, and each method's run on its default training set."""

    key: str
    board: Board
    runs: dict[str, Entry]  # by method

    @cached_property
    def latest(self) -> Entry:
        return latest_of(self.runs.values())

    @property
    def title(self) -> str:
        return wording.board_title(self.board)

    @property
    def baseline(self) -> float:
        """The error of predicting the training mean."""
        return float(getattr(self.latest.record.mean_baseline, self.board.task.metric))


@dataclass(frozen=True)
class Standing:
    name: str
    entries: dict[str, Entry]  # by the key of the set
    score: float | None  # None for a method that is not ranked
    notes: list[str]
    certainty: Certainty | None = None  # None with neither the data nor stored figures

    @property
    def model(self) -> str | None:
        return next(iter(self.entries.values())).record.model

    @property
    def featurizer(self) -> str | None:
        return next(iter(self.entries.values())).record.featurizer

    @property
    def uses_outside_data(self) -> bool:
        return any(entry.uses_outside_data for entry in self.entries.values())

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.certainty.interval if self.certainty else None

    @property
    def tied(self) -> bool | None:
        return self.certainty.p_value >= ALPHA if self.certainty else None


@dataclass(frozen=True)
class Ranking:
    property: str
    sets: list[RankedSet]
    methods: list[Standing]  # the best first, then those that are not ranked

    @cached_property
    def ranked(self) -> list[Standing]:
        return [method for method in self.methods if method.score is not None]

    @cached_property
    def n_tied(self) -> int:
        """How many others cannot be told from the best."""
        return sum(bool(method.tied) for method in self.ranked[1:])

    @cached_property
    def key(self) -> str:
        """Ties hold for one field of methods alone: any newcomer changes the correction."""
        field = [
            (m.name, [e.id for e in m.entries.values()], f"{m.score:.9g}") for m in self.ranked
        ]
        return digest([each.board.key for each in self.sets], field)[:16]


def property_of(entry: Entry, evidence: Evidence) -> str:
    """Records of format version 1 do not name theirs."""
    task = entry.record.task
    if not task.property:
        with suppress(NoEvidence):
            return str(evidence.configs(task.name)[0].get("property") or task.name)
    return task.property or task.name


def properties(entries: Sequence[Entry], evidence: Evidence | None = None) -> list[str]:
    """Those that have runs."""
    evidence = evidence or Evidence()
    return sorted({property_of(entry, evidence) for entry in entries if entry.record.run})


def default_trains(task: str, runs: Sequence[Entry], evidence: Evidence) -> Collection[str]:
    """For a task that the catalog does not know, the training set of most of its runs."""
    if task in _SPLITS:
        return _SPLITS[task]
    with suppress(NoEvidence):
        return [evidence.configs(task)[1]["name"]]
    by_train = grouped(runs, lambda entry: entry.train_name)
    return sorted(by_train, key=lambda name: (-len(by_train[name]), name))[:1]


def _boards_of(task: str, runs: Sequence[Entry], evidence: Evidence) -> Iterator[tuple[str, Board]]:
    """Each with its key. Of a set's versions, the one that was last run counts."""
    for train in default_trains(task, runs, evidence):
        if boards := boards_of(entry for entry in runs if entry.train_name == train):
            board = max(boards, key=lambda board: (board.has_reference, board.latest.last_given))
            yield f"{task}/{train}" if task in _SPLITS else task, board


def _ranked_sets(
    runs: Sequence[Entry], evidence: Evidence, tasks: Collection[str]
) -> list[RankedSet]:
    by_task = grouped(runs, lambda entry: entry.record.task.name)
    for task in set(tasks) - by_task.keys():
        raise unknown_name("task with runs", task, by_task)
    chosen = sorted(tasks or [task for task in by_task if _GIVES_WAY.get(task) not in by_task])
    boards = dict(each for task in chosen for each in _boards_of(task, by_task[task], evidence))
    if not tasks:  # one set of the user's own would leave every reference method without a rank
        boards = {key: board for key, board in boards.items() if board.has_reference} or boards
    local = [
        {entry.method for entry in board.listed if entry.is_local} for board in boards.values()
    ]

    def preferred(same: list[Entry]) -> Entry:
        """The user's edit of a reference method takes its place on every set, or on none."""
        everywhere = all(same[0].method in methods for methods in local)
        return max(same, key=lambda entry: entry.is_local if everywhere else entry.is_reference)

    sets = []
    for key, board in boards.items():
        by_method = grouped(board.listed, lambda entry: entry.method)
        sets.append(RankedSet(key, board, {name: preferred(by_method[name]) for name in by_method}))
    return [each for each in sets if each.baseline > 0]


def _left_behind(name: str, sets: Sequence[RankedSet]) -> list[str]:
    """The sets on which a method's run has settings that were replaced on another set."""
    replaced = {
        entry.definition
        for each in sets
        for entry in each.board.superseded
        if entry.method == name
        and entry.is_local
        and entry.definition != each.runs.get(name, entry).definition
    }
    return [e.key for e in sets if name in e.runs and e.runs[name].definition in replaced]


def _standing(name: str, sets: Sequence[RankedSet]) -> Standing:
    entries = {each.key: each.runs[name] for each in sets if name in each.runs}
    notes = [f"{key}: {entry.why_unranked}" for key, entry in entries.items() if entry.unranked]
    if missing := [each.key for each in sets if each.key not in entries]:
        notes.append(f"not run on {', '.join(missing)}")
    if stale := _left_behind(name, sets):
        notes.append(f"its YAML has changed since its run on {', '.join(stale)}")
    if notes:
        return Standing(name, entries, None, notes)
    if len({entry.definition for entry in entries.values() if not entry.is_reference}) > 1:
        notes.append("its settings differ between the sets")
    ratios = [each.runs[name].error / each.baseline for each in sets]
    return Standing(name, entries, geometric_mean(ratios) if all(ratios) else 0.0, notes)


def set_errors(entries: list[Entry], evidence: Evidence) -> SetErrors:
    """Of entries on one test set. Sets of one task share the molecules that have one id."""
    task, ids = entries[0].record.task, evidence.test(entries[0]).rows.index
    return SetErrors(evidence.errors(entries), task.metric, [f"{task.name} {i}" for i in ids])


def compute_certainties(ranking: Ranking, evidence: Evidence) -> dict[str, Certainty]:
    names = [method.name for method in ranking.ranked]
    if not names:
        return {}
    field, with_baseline = [], []
    for each in ranking.sets:
        field.append(own := set_errors([each.runs[name] for name in names], evidence))
        test = evidence.test(each.latest)
        constant = errors_of(join(mean_predictions(evidence.train(each.latest), test), test))
        with_baseline.append(replace(own, errors=np.vstack([own.errors, constant])))
    intervals = Overall(with_baseline).intervals(baseline=len(names))
    return {
        name: Certainty(interval=tuple(ends) if np.isfinite(ends).all() else None, p_value=p_value)
        for name, ends, p_value in zip(names, intervals, Overall(field).p_values(), strict=False)
    }


def by_score_alone(
    entries: Sequence[Entry], property: str, evidence: Evidence, tasks: Collection[str] = ()
) -> Ranking:
    """The ranking without its intervals and ties, for which no data is needed."""
    runs = [e for e in entries if e.record.run and property_of(e, evidence) == property]
    if not runs:
        if known := properties(entries, evidence):
            raise unknown_name("property with runs", property, known)
        raise InputError(
            "There are no runs to rank. Make some with `bench run`, or add --reference."
        )
    sets = _ranked_sets(runs, evidence, tasks)
    methods = [_standing(name, sets) for name in {name for each in sets for name in each.runs}]
    methods.sort(key=lambda m: (m.score is None, m.score or 0, -len(m.entries), m.name))
    return Ranking(property, sets, methods)


def rank(
    entries: Sequence[Entry],
    property: str,
    evidence: Evidence,
    stored: Stored,
    tasks: Collection[str] = (),
) -> Ranking:
    """Methods by the geometric mean, over the sets, of their error over the training mean's."""
    ranking = by_score_alone(entries, property, evidence, tasks)
    found = stored.rankings.get(ranking.key, {})
    if not found:
        with suppress(NoEvidence):
            found = compute_certainties(ranking, evidence)
    methods = [replace(method, certainty=found.get(method.name)) for method in ranking.methods]
    return replace(ranking, methods=methods)
