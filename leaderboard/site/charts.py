"""The scatter plots of a board and of an entry, as a frame and the marks to put on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev

import numpy as np
import pandas as pd

from bench.dataset import TaskInfo
from bench.features import Array

from .. import wording
from ..entries import Entry
from .axes import WIDTH, Axis, Frame, frame

_SQUARE = 404  # the height at which the plotting area is as high as it is wide
_SERIES = 6  # colours in the style sheet
_LAYERS = 40  # overlaps within one path do not darken, so a cloud is drawn as several
_LETTER, _LINE = 5, 11  # the room that a label takes
_QUICKEST = 0.01  # seconds; a logarithmic axis has no zero


@dataclass(frozen=True)
class Mark:
    at: Array  # x and y
    title: str
    entry: Entry | None = None
    series: int = 0
    whisker: Sequence[float] = ()  # its ends along x
    hollow: bool = False
    label: str = ""


@dataclass(frozen=True)
class Chart:
    frame: Frame
    marks: Sequence[Mark] = ()
    steps: str = ""  # an SVG path
    legend: dict[str, int] = field(default_factory=dict)
    cloud: Sequence[str] = ()  # SVG paths, whose points together are in the order of the ids


def _error_label(task: TaskInfo, which: str) -> str:
    return f"{which} {wording.metric_name(task.metric, task)} ({task.unit})"


def _legend(runs: Sequence[Entry], labels: Sequence[str]) -> dict[str, int]:
    """A training set has the same colour in each of a board's charts."""
    shown = {entry.train_label for entry in runs}
    return {label: at % _SERIES for at, label in enumerate(labels) if label in shown}


def _steps_down(points: Array) -> str:
    """A staircase through the lowest value so far, from left to right."""
    ordered = points[np.argsort(points[:, 0], kind="stable")]
    lowest = np.maximum.accumulate(ordered[:, 1])  # SVG's y runs downwards
    corners = "".join(f"H{x}V{y}" for x, y in zip(ordered[1:, 0], lowest[1:], strict=True))
    return f"M{ordered[0, 0]} {lowest[0]}{corners}"


def _labelled(marks: Sequence[Mark]) -> list[Mark]:
    """Each mark gets its model's name above it, the best first, where there is room."""
    boxes = [(*mark.at, _LETTER) for mark in marks]  # centre, and half the width
    labelled = []
    for mark in marks:
        name = (mark.entry and mark.entry.record.model) or ""
        x, y, reach = mark.at[0], mark.at[1] - _LINE, len(name) * _LETTER / 2
        covers = any(abs(x - u) < reach + r and abs(y - v) < _LINE - 1 for u, v, r in boxes)
        if covers or x + reach > WIDTH:
            name = ""
        else:
            boxes.append((x, y, reach))
        labelled.append(replace(mark, label=name))
    return labelled


def validation_against_test(runs: Sequence[Entry], labels: Sequence[str]) -> Chart | None:
    runs = [entry for entry in runs if entry.validation_errors]
    if not runs:
        return None
    task, legend = runs[0].record.task, _legend(runs, labels)
    means = np.array([fmean(entry.validation_errors) for entry in runs])
    spreads = np.array([stdev(v) if len(v := e.validation_errors) > 1 else 0 for e in runs])
    tests = np.array([entry.error for entry in runs])
    x = Axis.around(_error_label(task, "Validation"), [means - spreads, means + spreads, tests])
    drawn = frame(x, Axis(_error_label(task, "Test"), x.ticks), _SQUARE, diagonal=True)
    marks = []
    for entry, mean, spread in zip(runs, means, spreads, strict=True):
        centre, left, right = drawn.place([mean, mean - spread, mean + spread], [entry.error] * 3)
        title = (
            f"{entry.record.name}: validation {wording.number(mean, task)}, "
            f"test {wording.number(entry.error, task)}"
        )
        marks.append(Mark(centre, title, entry, legend[entry.train_label], (left[0], right[0])))
    return Chart(drawn, _labelled(marks), legend=legend)


def accuracy_against_cost(runs: Sequence[Entry], labels: Sequence[str]) -> Chart | None:
    if not runs:
        return None
    task, legend = runs[0].record.task, _legend(runs, labels)
    costs = [max(entry.run.cpu_seconds, _QUICKEST) for entry in runs]
    errors = [entry.error for entry in runs]
    x = Axis.decades("CPU seconds to validate, search and fit", costs)
    drawn = frame(x, Axis.around(_error_label(task, "Test"), errors), _SQUARE)
    points, marks = drawn.place(costs, errors), []
    for entry, point in zip(runs, points, strict=True):
        cost = wording.duration(entry.run.cpu_seconds)
        title = f"{entry.record.name}: {wording.number(entry.error, task)} in {cost}"
        marks.append(Mark(point, title, entry, legend[entry.train_label]))
    return Chart(drawn, _labelled(marks), _steps_down(points), legend)


def parity(paired: pd.DataFrame, task: TaskInfo) -> Chart:
    measured, predicted = paired["value"].to_numpy(), paired["prediction"].to_numpy()
    x = Axis.around(f"Measured ({task.unit})", [measured, predicted])
    drawn = frame(x, Axis(f"Predicted ({task.unit})", x.ticks), _SQUARE, diagonal=True)
    dots = [f"M{left} {top}h0" for left, top in drawn.place(measured, predicted).tolist()]
    size = -(-len(dots) // _LAYERS)
    return Chart(drawn, cloud=["".join(dots[at : at + size]) for at in range(0, len(dots), size)])


def search_history(entry: Entry) -> Chart | None:
    """The trials of the search before the final fit."""
    trials = [t for t in entry.run.trials if t.resample is None and t.rmse is not None]
    if not trials:
        return None
    task = entry.record.task
    numbers, errors = [t.number + 1 for t in trials], [t.rmse for t in trials]
    x = Axis.around("Trial", [0, max(numbers)], whole=True)
    drawn = frame(x, Axis.around(f"Cross-validated RMSE ({task.unit})", errors))
    points, marks = drawn.place(numbers, errors), []
    for trial, point in zip(trials, points, strict=True):
        title = f"{wording.number(trial.rmse, task)}: {wording.settings(trial.params)}"
        marks.append(Mark(point, title, hollow=trial.state != "complete"))
    complete = points[[not mark.hollow for mark in marks]]
    return Chart(drawn, marks, _steps_down(complete) if len(complete) else "")
