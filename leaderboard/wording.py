"""The words and numbers that tables, pages and reports share."""

import math
from typing import Any

from bench.dataset import TaskInfo
from bench.records.schema import Record
from bench.scoring import Scores

from .entries import Board

ABSENT = "–"
_NAMES = {
    "rmse": "RMSE",
    "mae": "MAE",
    "bias": "Bias",
    "sdep": "SDEP",
    "r2": "R²",
    "spearman": "Spearman",
    "coverage": "90% coverage",
    "interval_width": "90% width",
}
METRICS = ("rmse", "mae", "bias", "sdep", "r2", "within", "spearman", "coverage", "interval_width")
_FIXED_DECIMALS = {"r2": 2, "spearman": 2, "within": 0, "coverage": 0}


def metric_name(metric: str, task: TaskInfo) -> str:
    return _NAMES.get(metric) or f"Within {task.tolerance:.3g}"


def decimals(task: TaskInfo) -> int:
    """Enough for an error in the task's unit, whatever its scale."""
    return max(2, 2 - math.floor(math.log10(task.tolerance))) if task.tolerance > 0 else 3


def number(value: float | None, task: TaskInfo, metric: str = "rmse", signed: bool = False) -> str:
    if value is None:
        return ABSENT
    sign = "+" if signed or metric == "bias" else ""
    unit = "%" if metric in ("within", "coverage") else ""
    return f"{value:{sign}z.{_FIXED_DECIMALS.get(metric, decimals(task))}f}{unit}"


def interval(bounds: tuple[float, float] | None, task: TaskInfo, metric: str = "rmse") -> str:
    return " to ".join(number(end, task, metric) for end in bounds) if bounds else ABSENT


def estimate(scores: Scores, task: TaskInfo, metric: str) -> str:
    value, bounds = number(getattr(scores, metric), task, metric), scores.intervals.get(metric)
    return f"{value} ({interval(bounds, task, metric)})" if bounds else value


def count(n: int, one: str, many: str | None = None) -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def kind_label(record: Record) -> str:
    if record.kind == "challenge":
        return "blind"
    return f"{record.kind}, post hoc" if record.task.post_hoc else record.kind


def short_name(record: Record) -> str:
    """A run's name without the overrides that follow its training set in brackets."""
    label = record.train.label if record.run and record.train else None
    head, found, _ = record.name.partition(f"{label} (")
    return f"{head}{label}" if label and found else record.name


def run_details(record: Record) -> str:
    """A run's budget, and the overrides that neither it nor a caveat accounts for."""
    assert record.run
    overrides = record.name.removeprefix(short_name(record))[2:-1].split(", ")
    others = [o for o in overrides if o and not o.startswith(("search", "protocol", "train_range"))]
    return "; ".join([record.run.budget, *others])


def board_title(board: Board) -> str:
    title, label = board.task.title, board.test.label
    return title if label.lower() in title.lower() else f"{title}: {label}"


def noise_floor(task: TaskInfo) -> str | None:
    ends = dict.fromkeys(f"{end:.3g}" for end in task.noise_floor or ())
    return " to ".join(ends) or None


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.1f} s"


def settings(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={value:.4g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in values.items()
    )


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
