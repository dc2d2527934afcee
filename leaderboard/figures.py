"""The site's figures from Python, at the width of a journal's column.

Each call gives a Matplotlib figure: `figures.parity("RUN_ID").savefig("parity.pdf")`.
"""

from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.errors import InputError, unknown_name
from bench.features import Array
from bench.records import find_record
from bench.scoring.statistics import paired_difference

from . import wording
from .entries import DEFAULT_RESULTS, REFERENCE, Entry, boards_of, load_entries
from .evidence import Evidence
from .ranking import methods
from .ranking.stored import Stored
from .site import plots
from .site.molecules import Molecules
from .site.overview import Overview
from .site.pairs import unseen_by_weights
from .site.standings import standings_of

Folder = str | PathLike[str] | None
# In points, and as in site/static/figures.js.
_WIDTH, _TYPE, _SMALL, _LINE = 240, 7, 6, 8.5
_INK, _GREY, _RULE, _COLOUR = "#17211f", "#55625f", "#dde3e1", "#0b6b63"
_STYLE: Any = {"pdf.fonttype": 42, "svg.fonttype": "none", "text.parse_math": False}


class _PaperFigure(Figure):
    def savefig(self, *args: Any, **options: Any) -> None:
        """Text stays text. Journals refuse Matplotlib's default, Type 3 fonts."""
        with matplotlib.rc_context(_STYLE):
            super().savefig(*args, **options)


def _write(figure: Figure, x: float, top: float, text: str, **style: Any) -> None:
    height = figure.get_figheight() * 72
    style = {"size": _TYPE, "color": _INK, "parse_math": False, **style}
    figure.text(x / _WIDTH, 1 - top / height, text, **style)


def _frame(plot: plots.Plot, left: float, height: float) -> tuple[Figure, Axes, float]:
    """The title, the axes with their x scale, and the key. Also returns where the axes start."""
    top = _LINE * len(plot["title"]) + 14
    bottom = top + height + 34
    total = bottom + _LINE * len(plot["key"]) - 4
    figure = _PaperFigure(figsize=(_WIDTH / 72, total / 72), dpi=200)
    for at, line in enumerate(plot["title"], 1):
        _write(figure, 2, _LINE * at, line)
    for at, line in enumerate(plot["key"]):
        _write(figure, 2, bottom + _LINE * at, line, size=_SMALL, color=_GREY)
    box = (left / _WIDTH, 1 - (top + height) / total, (_WIDTH - 10 - left) / _WIDTH, height / total)
    axes = figure.add_axes(box, frameon=False, axisbelow=True)
    axes.tick_params(length=0, labelsize=_TYPE, labelcolor=_INK)
    for name in [name for name in "xy" if name in plot]:
        scale, axis = plot[name], getattr(axes, f"{name}axis")
        axis.set_ticks(scale["ticks"], scale["labels"])
        axis.set_label_text(scale["label"], size=_TYPE, color=_INK, parse_math=False)
        axis.grid(color=_RULE, linewidth=0.5, clip_on=False)
        axes.set(**{f"{name}lim": (scale["ticks"][0], scale["ticks"][-1])})
    return figure, axes, top


def _ranking(plot: plots.Plot, top: int) -> Figure:
    rows, (least, *_, most) = plot["rows"][:top], plot["x"]["ticks"]
    if len(rows) < len(plot["rows"]):
        plot = plot | {"key": [f"The first {len(rows)} of {len(plot['rows'])}.", *plot["key"]]}
    heights = [_LINE * (len(row["name"]) + len(row["notes"])) + 3 for row in rows]
    figure, axes, start = _frame(plot, 130, sum(heights))
    axes.set(yticks=[], ylim=(sum(heights), 0))
    for letter, value in plot["lines"].items():
        axes.axvline(value, color=_GREY, linewidth=0.6, dashes=(3, 3), clip_on=False)
        axes.text(value, -3, letter, size=_SMALL, color=_GREY, ha="center")
    style: dict[str, Any]
    for row, height, end in zip(rows, heights, np.cumsum(heights), strict=True):
        for at, line in enumerate([*row["name"], *row["notes"]], 1):
            style = {} if at <= len(row["name"]) else {"size": _SMALL, "color": _GREY}
            _write(figure, 2, start + end - height + _LINE * at, line, **style)
        middle, face = end - height / 2, "white" if row["hollow"] else _COLOUR
        axes.hlines(middle, *np.clip(row["interval"], least, most), color=_COLOUR, linewidth=1)
        marker = ">" if row["value"] > most else "o"
        style = {"color": _COLOUR, "mfc": face, "mew": 0.8, "ms": 4, "clip_on": False}
        axes.plot(min(row["value"], most), middle, marker, **style)
    return figure


def _scatter(plot: plots.Plot, x: Array, y: Array, relations: str) -> Figure:
    figure, axes, _ = _frame(plot, 40, _WIDTH - 50)
    axes.axline((0, 0), (1, 1), transform=axes.transAxes, color=_GREY, lw=0.6, dashes=(3, 3))
    radius, alpha = (0.9, 0.3) if len(x) > 500 else (1.8, 0.65)
    kinds = np.array(list(relations))
    for relation in sorted(set(relations)):
        exact, chosen = relation == "=", kinds == relation
        style: dict[str, Any] = (
            {"s": (2 * radius) ** 2, "marker": "o", "color": _COLOUR, "linewidths": 0}
            if exact
            else {"s": 16, "marker": relation, "fc": "none", "ec": _INK, "linewidths": 0.5}
        )
        axes.scatter(x[chosen], y[chosen], alpha=alpha if exact else 0.7, **style)
    return figure


def _entry(run_id: str, results: Folder) -> Entry:
    return Entry.read(find_record(run_id, Path(results or DEFAULT_RESULTS), REFERENCE))


def ranking(
    name: str, results: Folder = None, *, reference: bool = True, top: int = plots.MOST_ROWS
) -> Figure:
    """The first `top` methods with their intervals.

    `name` is a property, for the ranking across its test sets, or a task, or a test set's name.
    """
    entries = load_entries(None if results is None else Path(results), reference=reference)
    evidence, stored = Evidence(), Stored.read(REFERENCE)
    if name in (properties := methods.properties(entries, evidence)):
        overview = Overview(methods.rank(entries, name, evidence, stored))
        if not overview.ranked:
            raise InputError(f"No method has been run on every test set of {name}.")
        return _ranking(plots.overall_ranking(overview), top)
    boards = boards_of(entries)
    if not (found := [board for board in boards if name in (board.task.name, board.test.name)]):
        names = {*properties, *(part.name for b in boards for part in (b.task, b.test))}
        raise unknown_name("property, task or test set", name, names)
    newest = max(found, key=lambda board: board.latest.record.created)
    return _ranking(plots.board_ranking(*standings_of([newest], evidence, stored)), top)


def parity(run_id: str, results: Folder = None) -> Figure:
    """An entry's predictions against the measurements."""
    entry, evidence = _entry(run_id, results), Evidence()
    molecules = Molecules(evidence.test(entry), entry.record.task)
    predicted = molecules.placed(evidence.paired(entry)["prediction"].to_numpy())
    plot = plots.parity(entry, molecules, *plots.parity_axes(molecules, predicted))
    return _scatter(plot, molecules.measured, predicted, molecules.relations)


def comparison(a: str, b: str, results: Folder = None) -> Figure:
    """Two entries' errors against each other, molecule by molecule."""
    pair = [_entry(run_id, results) for run_id in (a, b)]
    if pair[0].record.test.hash != pair[1].record.test.hash:
        raise InputError(f"{a} and {b} were scored on different test sets.")
    evidence, task = Evidence(), pair[0].record.task
    errors = evidence.errors(pair)
    sides = [plots.side(entry, own) for entry, own in zip(pair, errors, strict=True)]
    axis = max((side["axis"] for side in sides), key=lambda axis: axis["ticks"][-1])
    errors = errors[:, np.all([unseen_by_weights(entry, evidence) for entry in pair], axis=0)]
    gap = paired_difference(errors[0], errors[1], task.metric)
    difference = (
        f"{wording.metric_name(task.metric, task)}, A − B: "
        f"{wording.number(gap.value, task, signed=True)} "
        f"(95% interval {wording.interval(gap.interval, task, 'bias')})."
    )
    plot = {
        "title": [
            f"{'' if at else f'{letter}: '}{line}"
            for letter, side in zip("AB", sides, strict=True)
            for at, line in enumerate(side["title"])
        ],
        "key": [difference, "Above the line, A is closer to the measurement."],
        "x": axis | {"label": f"Absolute error of A ({task.unit})"},
        "y": axis | {"label": f"Absolute error of B ({task.unit})"},
    }
    return _scatter(plot, abs(errors[0]), abs(errors[1]), "=" * errors.shape[1])
