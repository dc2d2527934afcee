"""What the front page shows of a property: its methods, ranked across its test sets."""

from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

from .. import wording
from ..entries import Entry
from ..ranking.methods import RankedSet, Ranking, Standing
from .axes import Axis
from .standings import Line
from .studies import SHADES

_SHADE_STEP = 0.04  # of the error, over the lowest on that test set


@dataclass(frozen=True)
class Method:
    standing: Standing
    rank: int | None

    @property
    def entry(self) -> Entry:
        """The one with the most training rows, which speaks for the method."""
        entries = self.standing.entries.values()
        return max(entries, key=lambda entry: entry.split.n if entry.split else 0)

    @property
    def verdict(self) -> str:
        return wording.verdict(self.rank, self.standing.tied)

    @property
    def cpu_seconds(self) -> float | None:
        runs = [entry.run for entry in self.standing.entries.values() if entry.record.run]
        return median(run.cpu_seconds for run in runs) if runs else None

    @property
    def warnings(self) -> list[str]:
        """Those that hold on every test set. The others stand beside that set's score."""
        first, *others = map(wording.warnings, self.standing.entries.values())
        return [warning for warning in first if all(warning in more for more in others)]


@dataclass(frozen=True)
class Overview:
    ranking: Ranking

    @property
    def title(self) -> str:
        return self.ranking.property.removeprefix("own_").replace("_", " ").capitalize()

    @cached_property
    def sets(self) -> list[RankedSet]:
        return sorted(self.ranking.sets, key=lambda each: each.board.test.n)

    @cached_property
    def ranked(self) -> list[Method]:
        return [Method(standing, at) for at, standing in enumerate(self.ranking.ranked, 1)]

    @cached_property
    def unranked(self) -> list[Method]:
        return [Method(each, None) for each in self.ranking.methods if each.score is None]

    @property
    def tied(self) -> list[Method]:
        return [method for method in self.ranked[1:] if method.standing.tied]

    @property
    def challenger(self) -> Method | None:
        """The unranked method that is furthest ahead of the first, on every set where it counts."""
        first, leads = self.ranked[0].standing.entries, []
        for method in self.unranked:
            counted = {key: e for key, e in method.standing.entries.items() if not e.unranked}
            if counted and all(entry.error < first[key].error for key, entry in counted.items()):
                leads.append(
                    (fmean(e.error / first[key].error for key, e in counted.items()), method)
                )
        return min(leads, key=lambda lead: lead[0])[1] if leads else None

    @cached_property
    def lowest(self) -> dict[str, float]:
        """On each test set, among the ranked methods."""
        return {
            each.key: min(method.standing.entries[each.key].error for method in self.ranked)
            for each in self.ranking.sets
        }

    def shade(self, key: str, entry: Entry) -> int:
        excess = entry.error / (self.lowest[key] or 1) - 1
        return 0 if excess <= 0 else min(SHADES - 1, 1 + int(excess / _SHADE_STEP))

    @cached_property
    def overlapping(self) -> list[str]:
        """The test sets whose published split leaves test molecules among the training rows."""
        return [
            each.key
            for each in self.ranking.sets
            if any(method.standing.entries[each.key].record.seen_ids for method in self.ranked)
        ]

    @property
    def lines(self) -> list[Line]:
        return [Line("guessing the training mean", 1.0)]

    @cached_property
    def axis(self) -> Axis:
        lows = [(m.standing.interval or [m.standing.score or 0.0])[0] for m in self.ranked]
        return Axis.around("Relative error", [min(*lows, 0.9), 0.98], steps=5)

    def table(self) -> tuple[str, list[str], list[list[str]]]:
        """The caption, headers and rows, as a paper prints them."""
        sets, rows = self.sets, []
        for method in self.ranked:
            standing, entry = method.standing, method.entry
            notes = [wording.variant(entry), *wording.marks(entry), *method.warnings]
            note = "; ".join(filter(None, notes))
            bounds = " ({:.3f} to {:.3f})".format(*standing.interval) if standing.interval else ""
            rows.append(
                [
                    str(method.rank),
                    wording.title(entry) + (f" ({note})" if note else ""),
                    f"{standing.score:.3f}{bounds}",
                    method.verdict,
                    *(wording.number(standing.entries[s.key].error, s.board.task) for s in sets),
                ]
            )
        named = [(chr(ord("A") + at), each) for at, each in enumerate(sets)]
        columns = "; ".join(
            f"{letter}, {wording.set_title(each.board)} ({each.board.task.metric.upper()}"
            f"{', with test molecules in training' * (each.key in self.overlapping)})"
            for letter, each in named
        )
        caption = (
            f"{self.title}: methods ranked across {len(sets)} test sets. Relative error is "
            f"{wording.RELATIVE}, with its 95% interval. Tied: {wording.TIED}. "
            f"Errors in {sets[0].board.task.unit}: {columns}."
        )
        return caption, ["#", "Method", "Relative error", "To best", *dict(named)], rows
