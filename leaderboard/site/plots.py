"""The figures for a paper, as plain data. Matplotlib and the browser each draw them from this."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from bench.features import Array

from .. import wording
from ..entries import Entry
from .axes import Axis
from .molecules import Molecules
from .overview import Overview
from .standings import Standings

Plot = dict[str, Any]
MOST_ROWS = 20  # of a ranking, so that it fits a page
_MOST_TICK_LABELS = 5  # on a ranking's short axis
_LABEL_LETTERS, _CAPTION_LETTERS = 31, 62


def wrapped(*texts: str) -> list[str]:
    return [line for text in texts for line in textwrap.wrap(text, _CAPTION_LETTERS)]


def _row(
    entry: Entry,
    rank: int | None,
    notes: Sequence[str],
    value: float | None,
    interval: Sequence[float] | None,
    tied: bool | None,
) -> Plot:
    name = f"{rank or wording.ABSENT}. {wording.title(entry)}"
    return {
        "name": textwrap.wrap(name, _LABEL_LETTERS),
        "notes": textwrap.wrap("; ".join(filter(None, notes)), _LABEL_LETTERS + 5),
        "value": value,
        "interval": interval or (value, value),
        "hollow": tied is False or not rank,
    }


def _ranking(view: Standings | Overview, rows: list[Plot], tested: bool, note: str = "") -> Plot:
    every = 1 + (len(view.axis.ticks) > _MOST_TICK_LABELS)
    labels = [label * (at % every == 0) for at, label in enumerate(view.axis.labels)]
    lines = dict(zip(ascii_lowercase, view.lines, strict=False))
    key = [
        "Whiskers: 95% intervals." + " Filled: tied with the best." * tested,
        "; ".join(f"{letter}: {line.label}" for letter, line in lines.items()),
    ]
    return {
        "title": wrapped(view.title),
        "key": wrapped(note, *key),
        "x": view.axis.described() | {"labels": labels},
        "lines": {letter: line.value for letter, line in lines.items()},
        "rows": rows,
        "most_rows": MOST_ROWS,
    }


def board_ranking(standings: Standings) -> Plot:
    shared, each = wording.notes(standings.board)
    rows = [
        _row(p.entry, p.rank, each[p.entry], p.entry.error, p.interval, p.tied)
        for p in standings.places
    ]
    note = f"All entries: {'; '.join(shared)}." if shared else ""
    return _ranking(standings, rows, standings.ties is not None, note)


def overall_ranking(overview: Overview) -> Plot:
    rows = []
    for method in overview.ranked:
        entry, standing = method.entry, method.standing
        notes = [wording.variant(entry), *wording.marks(entry), *method.warnings]
        rows.append(
            _row(entry, method.rank, notes, standing.score, standing.interval, standing.tied)
        )
    return _ranking(overview, rows, overview.ranked[0].standing.tied is not None)


def parity_axes(molecules: Molecules, predicted: Array) -> tuple[Axis, Axis]:
    x = molecules.axis("Measured", predicted)
    return x, replace(x, label=f"Predicted ({molecules.unit})")


def parity(entry: Entry, molecules: Molecules, x: Axis, y: Axis) -> Plot:
    record, task = entry.record, entry.record.task
    scores = ", ".join(
        f"{wording.metric_name(metric, task)} "
        f"{wording.number(getattr(record.scores, metric), task, metric)}"
        for metric in wording.four_metrics(task)
    )
    key = [
        f"{record.test.label}, {wording.count(record.test.n, 'molecule')}.",
        f"{scores} {task.unit}",
    ]
    if molecules.relations.strip("="):
        key.append("An arrowhead is a bound, and points to the true value.")
    return {
        "title": wrapped(wording.label(entry)),
        "key": wrapped(*key, *wording.warnings(entry)),
        "x": x.described(),
        "y": y.described(),
    }


def side(entry: Entry, errors: Array) -> Plot:
    """An entry's half of a comparison, as A or as B. The longer of the two axes serves both."""
    notes = "".join(f"; {warning}" for warning in wording.warnings(entry))
    return {
        "title": textwrap.wrap(wording.label(entry) + notes, _CAPTION_LETTERS - 3),
        "axis": Axis.around("", [0, abs(errors).max()]).described(),
    }
