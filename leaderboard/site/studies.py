"""What a board folds away: the heat map, cost, and validation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bench.features import Array
from bench.scoring.statistics import ResampledGaps, repeated_measures

from ..entries import Entry, grouped
from ..papers.published import Figure, closest_to_paper
from . import charts
from .standings import Standings

SHADES = 6  # of a heat map, in the style sheet
_MOST_VALIDATED = 40  # rows of one table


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

    runs: list[Entry]  # the first of them, where there are very many
    errors: Array
    test: ResampledGaps


def beside(figures: list[Figure], entries: list[Entry]) -> list[tuple[Figure, Entry | None]]:
    """Each printed figure with our run of its method."""
    cells = grouped(entries, lambda e: (e.record.task.name, e.train_name, e.record.model))
    return [(f, f.reproduction(cells.get((f.task, f.train, f.model), []))) for f in figures]


@dataclass(frozen=True)
class Studies:
    standings: Standings

    @cached_property
    def _learners(self) -> list[Entry]:
        """The runs that beat their training mean. The others would only stretch a scale."""
        metric = self.standings.board.task.metric
        return [
            entry
            for entry in self.standings.runs
            if not (mean := entry.record.mean_baseline)
            or entry.error < 0.99 * getattr(mean, metric)
        ]

    @cached_property
    def validation_chart(self) -> charts.Chart | None:
        return charts.validation_against_test(self._learners, self.standings.training_sets)

    @cached_property
    def cost_chart(self) -> charts.Chart | None:
        return charts.accuracy_against_cost(self._learners, self.standings.training_sets)

    @cached_property
    def heat_maps(self) -> list[HeatMap]:
        def cell(entry: Entry) -> tuple[str, str]:
            return entry.record.featurizer or "none", entry.record.model or "none"

        errors = [entry.error for entry in self._learners or self.standings.runs]
        whole = (entry for entry in self.standings.runs if not entry.run.config.get("train_range"))
        by_train, maps = grouped(whole, lambda entry: entry.train_label), []
        for train in filter(by_train.__contains__, self.standings.training_sets):
            edges = np.linspace(min(errors), max(errors), SHADES + 1)[1:-1]
            cells = {
                key: (entry, int(np.searchsorted(edges, entry.error)))
                for key, runs in grouped(by_train[train], cell).items()
                if (entry := closest_to_paper(runs))
            }
            featurizers, models = (sorted(set(names)) for names in zip(*cells, strict=True))
            maps.append(HeatMap(train, featurizers, models, cells))
        return maps

    @cached_property
    def resampled(self) -> list[Resampled]:
        def splits(entry: Entry) -> tuple[object, ...]:
            assert entry.run.validation and entry.record.train
            return entry.record.train.hash, entry.run.validation.splits_hash

        current = self.standings.board.current
        own = {entry: found for entry in current if len(found := entry.validation_errors) > 1}
        groups = []
        for runs in grouped(own, splits).values():
            if len(runs) > 1:
                runs.sort(key=lambda entry: sum(own[entry]))
                errors = np.array([own[entry] for entry in runs])
                test = repeated_measures(errors, runs[0].held_out)
                groups.append(Resampled(runs[:_MOST_VALIDATED], errors, test))
        return sorted(groups, key=lambda group: -len(group.errors))

    @property
    def beside_paper(self) -> list[tuple[Figure, Entry | None]]:
        return beside(self.standings.published, self.standings.board.current)
