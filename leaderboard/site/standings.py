"""What a board's page shows."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bench.catalog import Config
from bench.scoring import Scores
from bench.scoring.statistics import Difference

from .. import wording
from ..entries import Board, Entry
from ..evidence import Evidence, NoEvidence
from ..papers.published import Figure, figures
from ..ranking.methods import property_of
from ..ranking.stored import Stored, Ties
from ..tables import overlap_count, parts_of
from .axes import Axis
from .pages import slug

log = logging.getLogger(__name__)
_MORE = ("r2", "within", "coverage")


@dataclass(frozen=True)
class Place:
    entry: Entry
    rank: int | None
    gap: Difference | None  # to the best
    shares_name: bool
    is_newcomer: bool  # the user's own, among reference entries

    @property
    def tied(self) -> bool | None:
        return self.gap.tied if self.gap else None

    @property
    def interval(self) -> tuple[float, float] | None:
        return self.entry.record.scores.intervals.get(self.entry.record.task.metric)

    @property
    def details(self) -> list[str | None]:
        entry = self.entry
        own = [entry.id if self.shares_name else None, "local" if self.is_newcomer else None]
        return [wording.variant(entry), *own, entry.why_unranked]

    @cached_property
    def parts(self) -> dict[str, Scores]:
        return parts_of(self.entry.record)

    @property
    def verdict(self) -> str:
        return wording.verdict(self.rank, self.tied)


@dataclass(frozen=True)
class Line:
    """A figure to hold the entries against."""

    label: str
    value: float
    published: bool = False


def is_clean(entry: Entry) -> bool:
    """No test molecule was trained on, as counted or as declared."""
    declared = entry.record.declaration
    return overlap_count(entry.record) == 0 if not declared else declared.overlap_ruled_out


@dataclass(frozen=True, eq=False)
class Standings:
    board: Board
    slug: str
    title: str
    ties: Ties | None
    no_data: str | None  # why the measurements are not at hand
    config: tuple[Config, Config]  # of the task and its default training set, if installed

    @cached_property
    def places(self) -> list[Place]:
        labels = {entry: wording.label(entry) for entry in self.board.listed}
        counts, ranks = Counter(labels.values()), wording.ranks(self.board)
        has_reference = self.board.has_reference
        return [
            Place(
                entry,
                ranks.get(entry.id),
                (self.ties or {}).get(entry.id),
                counts[label] > 1,
                has_reference and not entry.is_reference,
            )
            for entry, label in labels.items()
        ]

    @cached_property
    def ranked(self) -> list[Place]:
        return [place for place in self.places if place.rank]

    @cached_property
    def place_of(self) -> dict[str, Place]:
        return {place.entry.id: place for place in self.places}

    @property
    def n_tied(self) -> int:
        """How many others cannot be told from the best."""
        return sum(bool(place.tied) for place in self.ranked[1:])

    @property
    def best_clean_blind(self) -> Place | None:
        blind = (place for place in self.ranked if place.entry.record.kind == "challenge")
        return next((place for place in blind if is_clean(place.entry)), None)

    @cached_property
    def baselines(self) -> dict[str, Scores]:
        """Predicting the mean of each training set, the best first."""
        found = {
            entry.split.label: entry.record.mean_baseline
            for entry in sorted(self.board.entries, key=lambda entry: entry.record.created)
            if entry.split and entry.record.mean_baseline
        }
        metric = self.board.task.metric
        return dict(sorted(found.items(), key=lambda item: getattr(item[1], metric)))

    @cached_property
    def baseline(self) -> float | None:
        metric = self.board.task.metric
        return min((getattr(scores, metric) for scores in self.baselines.values()), default=None)

    @cached_property
    def published(self) -> list[Figure]:
        """The papers' figures for this set. A challenge's test set is the same for all of them."""
        task, sets = self.board.task, {e.split.name for e in self.board.entries if e.split}
        return [f for f in figures() if f.task == task.name and (task.post_hoc or f.train in sets)]

    @cached_property
    def lines(self) -> list[Line]:
        """From left to right."""
        task = self.board.task
        lines = [
            Line(f"{found['method']} {found['score']:g} ({found['source']})", found["score"], True)
            for found in self.config[0].get("published_scores", [])
        ]
        comparable = [f for f in self.published if f.part == "test" and f.same_test]
        if best := min(comparable, key=lambda figure: figure.error, default=None):
            lines.append(Line(f"{best.paper}'s best, {best.error:.2f}", best.error, True))
        if task.noise_floor:
            lines.append(Line(f"noise floor {wording.noise_floor(task)}", task.noise_floor[1]))
        if self.baseline is not None:
            lines.append(
                Line(f"training mean {wording.number(self.baseline, task)}", self.baseline)
            )
        return sorted(lines, key=lambda line: line.value)

    @cached_property
    def axis(self) -> Axis:
        """Up to the training mean. One wild entry must not squeeze the others."""
        task, listed = self.board.task, self.board.listed
        errors = [entry.error for entry in listed]
        lows = [
            entry.record.scores.intervals.get(task.metric, (entry.error,))[0] for entry in listed
        ]
        top = max(self.baseline or max(errors), 1.1 * float(np.median(errors)))
        label = f"{wording.metric_name(task.metric, task)} ({task.unit})"
        return Axis.around(label, [min(lows), top, *(line.value for line in self.lines)], steps=6)

    @cached_property
    def more_metrics(self) -> list[str]:
        """The columns that are shown on request. An entry's own page has every metric."""
        scores = [entry.record.scores for entry in self.board.listed]
        return [m for m in _MORE if any(getattr(each, m) is not None for each in scores)]

    @cached_property
    def parts(self) -> list[str]:
        """The labels of the parts of the test set on which some entry has a score."""
        return list({label: None for place in self.places for label in list(place.parts)[1:]})

    @cached_property
    def runs(self) -> list[Entry]:
        return [entry for entry in self.board.listed if entry.record.run and entry.record.train]

    @cached_property
    def training_sets(self) -> list[str]:
        sets = {(e.record.train.n, e.record.train.label) for e in self.runs if e.record.train}
        return list(dict.fromkeys(label for _, label in sorted(sets)))

    @cached_property
    def names_train(self) -> bool:
        """Whether the entries differ in their training set, and so must say which it is."""
        return len({entry.train_label for entry in self.board.listed}) > 1

    @cached_property
    def default_train(self) -> str | None:
        """The task's own training set, or the one that brings this test set."""
        task, train = self.config
        if task.get("test"):
            return str(train["name"])
        splits = Counter(entry.split.name for entry in self.board.listed if entry.split)
        return max(splits, key=splits.__getitem__, default=None)

    def further(self, place: Place) -> Iterator[tuple[str, str, float | str, str]]:
        """The class, label, value and text of each cell after the verdict."""
        task, record = self.board.task, place.entry.record

        def cell(kind: str, label: str, scores: Scores | None, metric: str) -> Any:
            value = getattr(scores, metric) if scores else None
            return kind, label, "" if value is None else value, wording.number(value, task, metric)

        for metric in wording.four_metrics(task)[1:]:
            yield cell("", wording.metric_name(metric, task), record.scores, metric)
        for label in self.parts:
            yield cell(" part", label, place.parts.get(label), task.metric)
        for metric in self.more_metrics:
            yield cell(" more", wording.metric_name(metric, task), record.scores, metric)
        cost = record.run and record.run.cpu_seconds
        yield " more", "CPU", cost or "", wording.duration(cost) if cost else wording.ABSENT


def standings_of(boards: list[Board], evidence: Evidence, stored: Stored) -> list[Standings]:
    """The user's own tasks first, then by property and from the smallest set."""

    def name(board: Board) -> str:
        return slug(f"{board.task.name}-{board.test.name}")

    versions, found = Counter(map(name, boards)), []
    for board in boards:
        address, title, no_data = name(board), wording.board_title(board), None
        try:
            evidence.test(board.latest)
        except NoEvidence as reason:
            no_data = str(reason)
            if not evidence.scores_only:
                log.info("%s: stored scores only, as %s", title, reason)
        if versions[address] > 1:  # the data changed between two runs
            address, title = f"{address}-{board.key}", f"{title} (data {board.test.hash[:8]})"
        config: tuple[Config, Config] = {}, {}
        with suppress(NoEvidence):
            config = evidence.configs(board.task.name)
        ties = stored.ties_of(board, evidence)
        found.append(Standings(board, address, title, ties, no_data, config))
    properties = {board: property_of(board.latest, evidence) for board in boards}
    sizes = Counter(properties[board] for board in boards for _ in board.listed)
    return sorted(
        found, key=lambda s: (s.board.has_reference, -sizes[properties[s.board]], s.board.test.n)
    )
