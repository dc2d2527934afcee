"""What a board's page and its card on the front page show."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.features import Array
from bench.scoring import Scores
from bench.scoring.statistics import Difference, Tukey, repeated_measures

from .. import wording
from ..entries import Board, Entry, grouped
from ..papers.published import Figure, closest_to_paper, figures
from ..ranking.stored import Ties
from ..tables import overlap_count
from . import charts
from .axes import Axis

_LEADERS = 4  # on the front page
_SHADES = 6  # of the heat map, in the style sheet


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


@dataclass(frozen=True)
class HeatMap:
    """One training set's runs."""

    train: str
    featurizers: list[str]
    models: list[str]
    cells: dict[tuple[str, str], tuple[Entry, int]]  # a run and its shade, 0 for the lowest errors


@dataclass(frozen=True)
class Resampled:
    """Runs that held out the same training rows, by their mean validation error."""

    runs: list[Entry]
    errors: Array
    test: Tukey | None  # None for a run that has no partner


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

    @cached_property
    def places(self) -> list[Place]:
        names = Counter(entry.record.name for entry in self.board.listed)
        errors = [entry.error for entry in self.board.ranked]
        has_reference = self.board.has_reference
        return [
            Place(
                entry,
                None if entry.unranked else 1 + int(np.searchsorted(errors, entry.error)),
                (self.ties or {}).get(entry.id),
                names[entry.record.name] > 1,
                has_reference and not entry.is_reference,
            )
            for entry in self.board.listed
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

    @property
    def best_run(self) -> Place | None:
        return next((place for place in self.ranked if place.entry.record.run), None)

    @property
    def leaders(self) -> list[Place]:
        notable = [*self.ranked[:_LEADERS], self.best_clean_blind, self.best_run]
        return [place for place in self.ranked if any(place is other for other in notable)]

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
    def axis(self) -> Axis:
        """From zero to the training mean. One wild entry must not squeeze the others."""
        errors = [entry.error for entry in self.board.listed]
        top = max(self.baseline or max(errors), 1.1 * float(np.median(errors)))
        return Axis.around("", [0, top], steps=6)

    @cached_property
    def metrics(self) -> list[str]:
        """The table's further columns. An entry's own page has them all."""
        listed, first = self.board.listed, self.board.task.metric
        return [
            metric
            for metric in wording.METRICS
            if metric not in (first, "sdep", "spearman")
            and any(getattr(entry.record.scores, metric) is not None for entry in listed)
        ]

    @cached_property
    def runs(self) -> list[Entry]:
        return [entry for entry in self.board.listed if entry.record.run and entry.record.train]

    @cached_property
    def training_sets(self) -> list[str]:
        sets = {(e.record.train.n, e.record.train.label) for e in self.runs if e.record.train}
        return list(dict.fromkeys(label for _, label in sorted(sets)))

    @cached_property
    def _learners(self) -> list[Entry]:
        """The runs that beat their training mean. The others would only stretch a scale."""
        metric = self.board.task.metric
        return [
            entry
            for entry in self.runs
            if not (mean := entry.record.mean_baseline)
            or entry.error < 0.99 * getattr(mean, metric)
        ]

    @property
    def validation_chart(self) -> charts.Chart | None:
        return charts.validation_against_test(self._learners, self.training_sets)

    @property
    def cost_chart(self) -> charts.Chart | None:
        return charts.accuracy_against_cost(self._learners, self.training_sets)

    @property
    def heat_maps(self) -> list[HeatMap]:
        def cell(entry: Entry) -> tuple[str, str]:
            return entry.record.featurizer or "none", entry.record.model or "none"

        errors = [entry.error for entry in self._learners or self.runs]
        whole = (entry for entry in self.runs if not entry.run.config.get("train_range"))
        by_train, maps = grouped(whole, lambda entry: entry.train_label), []
        for train in filter(by_train.__contains__, self.training_sets):
            edges = np.linspace(min(errors), max(errors), _SHADES + 1)[1:-1]
            cells = {
                key: (entry, int(np.searchsorted(edges, entry.error)))
                for key, runs in grouped(by_train[train], cell).items()
                if (entry := closest_to_paper(runs))
            }
            featurizers, models = (sorted(set(names)) for names in zip(*cells, strict=True))
            maps.append(HeatMap(train, featurizers, models, cells))
        return maps

    @property
    def resampled(self) -> list[Resampled]:
        def splits(entry: Entry) -> tuple[object, ...]:
            assert entry.run.validation and entry.record.train
            return entry.record.train.hash, entry.run.validation.splits_hash

        validated = [entry for entry in self.runs if len(entry.validation_errors) > 1]
        groups = []
        for runs in grouped(validated, splits).values():
            runs.sort(key=lambda entry: np.mean(entry.validation_errors))
            errors = np.array([entry.validation_errors for entry in runs])
            groups.append(Resampled(runs, errors, repeated_measures(errors) if runs[1:] else None))
        return sorted(groups, key=lambda group: -len(group.runs))

    @cached_property
    def published(self) -> list[Figure]:
        """The papers' figures for this set. A challenge's test set is the same for all of them."""
        task, sets = self.board.task, {e.split.name for e in self.board.entries if e.split}
        return [f for f in figures() if f.task == task.name and (task.post_hoc or f.train in sets)]

    @property
    def best_published(self) -> Figure | None:
        comparable = (f for f in self.published if f.part == "test" and f.same_test)
        return min(comparable, key=lambda figure: figure.error, default=None)
