"""The scatter plots on the pages, as axes and marks that a template draws in the page's colours."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from statistics import fmean
from typing import Any

import numpy as np
from markupsafe import Markup, escape

from bench.dataset import TaskInfo
from bench.features import Array

from .. import wording
from ..entries import Entry
from .axes import Axis

WIDTH, HEIGHT, LEFT, TOP, SIDE = 420, 404, 58, 12, 346  # the plotting area is a square
_SERIES = 6  # colours in the style sheet
_LAYERS = 20  # overlaps within one path do not darken, so a cloud is drawn as several
_LETTER, _LINE = 5, 11  # the room that a label takes
_MOST_LABELS = 30
_QUICKEST = 0.01  # seconds; a logarithmic axis has no zero
_BOUND_MARKS = {"<": "m3 -3.5l-6 3.5l6 3.5", ">": "m-3 -3.5l6 3.5l-6 3.5"}
Point = list[float]


@dataclass(frozen=True)
class Mark:
    at: Point
    title: str
    entry: Entry | None = None
    series: int = 0
    whisker: Sequence[float] = ()  # its ends along x
    hollow: bool = False
    label: str = ""


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    diagonal: bool = False
    marks: Sequence[Mark] = ()
    steps: str = ""  # an SVG path, as are the next two
    cloud: Sequence[str] = ()
    bounds: str = ""
    legend: dict[str, int] = field(default_factory=dict)


def _place(x: Axis, y: Axis, across: Any, up: Any) -> list[Point]:
    points = np.column_stack([LEFT + SIDE * x.share(across), TOP + SIDE * (1 - y.share(up))])
    return list(points.round(1).tolist())


@lru_cache(maxsize=256)
def frame(x: Axis, y: Axis, diagonal: bool) -> Markup:
    """The grid and its labels. Most charts of a board share theirs."""
    across = _place(x, y, x.ticks, [y.ticks[0]] * len(x.ticks))
    up = _place(x, y, [x.ticks[0]] * len(y.ticks), y.ticks)
    parts = [
        f'<path d="M{at} {TOP}V{foot}"/><text x="{at}" y="{foot + 17}">{label}</text>'
        for (at, foot), label in zip(across, x.labels, strict=True)
    ]
    parts += [
        f'<path d="M{left} {at}h{SIDE}"/><text class="up" x="{left - 6}" y="{at}">{label}</text>'
        for (left, at), label in zip(up, y.labels, strict=True)
    ]
    parts += [
        f'<text x="{LEFT + SIDE / 2}" y="{HEIGHT - 8}">{escape(x.label)}</text>',
        f'<text transform="translate(12 {TOP + SIDE / 2}) rotate(-90)">{escape(y.label)}</text>',
        f'<path class="diagonal" d="M{LEFT} {TOP + SIDE}l{SIDE} -{SIDE}"/>' * diagonal,
    ]
    return Markup(f'<g class="frame" aria-hidden="true">{"".join(parts)}</g>')


def _error_label(task: TaskInfo, which: str) -> str:
    return f"{which} {wording.metric_name(task.metric, task)} ({task.unit})"


def _legend(runs: Sequence[Entry], labels: Sequence[str]) -> dict[str, int]:
    """A training set has the same colour in each of a board's charts."""
    shown = {entry.train_label for entry in runs}
    return {label: at % _SERIES for at, label in enumerate(labels) if label in shown}


def _steps_down(points: Sequence[Point]) -> str:
    """A staircase through the lowest value so far, from left to right."""
    (left, lowest), *others = sorted(points)
    path = f"M{left} {lowest}"
    for x, y in others:
        if y > lowest:  # SVG's y runs downwards
            path, lowest = f"{path}H{x}V{y}", y
    return f"{path}H{max(points)[0]}"


def _labelled(marks: Sequence[Mark]) -> list[Mark]:
    """The best marks get their model's name above them, where there is room."""
    boxes: list[tuple[float, ...]] = [(*mark.at, _LETTER) for mark in marks]  # centre, half width
    labelled = list(marks)
    for at, mark in enumerate(marks[:_MOST_LABELS]):
        name = (mark.entry and mark.entry.record.model) or ""
        x, y, reach = mark.at[0], mark.at[1] - _LINE, len(name) * _LETTER / 2
        covers = any(abs(x - u) < reach + r and abs(y - v) < _LINE - 1 for u, v, r in boxes)
        if not covers and x + reach <= WIDTH:
            boxes.append((x, y, reach))
            labelled[at] = replace(mark, label=name)
    return labelled


def validation_against_test(runs: Sequence[Entry], labels: Sequence[str]) -> Chart | None:
    errors = {entry: own for entry in runs if (own := entry.validation_errors)}
    if not errors:
        return None
    task, legend = runs[0].record.task, _legend(list(errors), labels)
    means = np.array([fmean(own) for own in errors.values()])
    spreads = np.array([np.std(own, ddof=1) if own[1:] else 0 for own in errors.values()])
    tests = np.array([entry.error for entry in errors])
    x = Axis.around(_error_label(task, "Validation"), [means - spreads, means + spreads, tests])
    y = replace(x, label=_error_label(task, "Test"))
    placed = (_place(x, y, across, tests) for across in (means, means - spreads, means + spreads))
    marks = []
    for entry, mean, centre, left, right in zip(errors, means, *placed, strict=True):
        title = (
            f"{entry.record.name}: validation {wording.number(mean, task)}, "
            f"test {wording.number(entry.error, task)}"
        )
        marks.append(Mark(centre, title, entry, legend[entry.train_label], (left[0], right[0])))
    return Chart(x, y, True, _labelled(marks), legend=legend)


def accuracy_against_cost(runs: Sequence[Entry], labels: Sequence[str]) -> Chart | None:
    if not runs:
        return None
    task, legend = runs[0].record.task, _legend(runs, labels)
    costs = np.log10([max(entry.run.cpu_seconds, _QUICKEST) for entry in runs])
    errors = [entry.error for entry in runs]
    x = Axis.around("CPU seconds to validate, search and fit", costs, log=True)
    y = Axis.around(_error_label(task, "Test"), errors)
    points, marks = _place(x, y, costs, errors), []
    for entry, point in zip(runs, points, strict=True):
        cost = wording.duration(entry.run.cpu_seconds)
        title = f"{entry.record.name}: {wording.number(entry.error, task)} in {cost}"
        marks.append(Mark(point, title, entry, legend[entry.train_label]))
    return Chart(x, y, marks=_labelled(marks), steps=_steps_down(points), legend=legend)


def parity(x: Axis, y: Axis, measured: Array, predicted: Array, relations: str) -> Chart:
    """A bound is an arrowhead that points to where the true value lies."""
    points = list(zip(_place(x, y, measured, predicted), relations, strict=True))
    dots = [f"M{left} {top}h0" for (left, top), relation in points if relation == "="]
    bounds = (f"M{left} {top}{_BOUND_MARKS[to]}" for (left, top), to in points if to != "=")
    size = len(dots) // _LAYERS + 1
    cloud = ["".join(dots[at : at + size]) for at in range(0, len(dots), size)]
    return Chart(x, y, True, cloud=cloud, bounds="".join(bounds))


def search_history(entry: Entry) -> Chart | None:
    """The trials of the search before the final fit."""
    trials = [t for t in entry.run.trials if t.resample is None and t.rmse is not None]
    if not trials:
        return None
    task = entry.record.task
    numbers, errors = [t.number + 1 for t in trials], [t.rmse for t in trials]
    x = Axis.around("Trial", [0, max(numbers)], whole=True)
    y = Axis.around(f"Cross-validated RMSE ({task.unit})", errors)
    marks = []
    for trial, point in zip(trials, _place(x, y, numbers, errors), strict=True):
        title = f"{wording.number(trial.rmse, task)}: {wording.settings(trial.params)}"
        marks.append(Mark(point, title, hollow=trial.state != "complete"))
    complete = [mark.at for mark in marks if not mark.hollow]
    return Chart(x, y, marks=marks, steps=_steps_down(complete) if complete else "")
