"""The words and numbers that tables, pages and reports share."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from bench import catalog
from bench.dataset import TaskInfo
from bench.records.schema import Record
from bench.scoring import Scores
from bench.scoring.statistics import Difference

from .entries import Board, Entry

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
MEANINGS = {
    "rmse": "root mean square error, which weighs large misses most",
    "mae": "mean absolute error, the size of a typical miss",
    "bias": "mean of predicted minus measured; above zero, predictions run high",
    "sdep": "standard deviation of the errors, or the RMSE once the bias is taken out",
}
TIED = "the test molecules cannot show it to be worse than the best (paired test, 5% level)"
MARKS = {
    "blind": "sent to a challenge before its labels were known",
    "submission": "predicted elsewhere, and scored here",
    "outside data": "brings weights that learned from more than the training set",
}
PAPER_NAMES = {
    "RF": "random forest",
    "NN": "dense neural network",
    "DAG": "directed acyclic graph network",
    "GCN": "graph convolutional network",
    "GPR": "Gaussian process regression",
    "GPR†": "Gaussian process regression, trained and tested on the drug-like range alone",
}
LOOKUPS = {"DescriptorFile", "PublishedProperties", "SuppliedMeltingPoint"}
RELATIVE = "the geometric mean of the error on each set over that of guessing the training mean"
_REMEMBERED = 4096  # entries; a site asks for each title many times
_MOST_BLOCKS = 2  # of features, in a title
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


_installed_about = cache(catalog.about)


def about_model(record: Record) -> dict[str, str]:
    """The `title` and `summary` that its YAML had at the run, or has now. Either may be absent."""
    recorded = record.run.about.get("model") if record.run else None
    return recorded or _installed_about("model", record.model or "")


def about_features(record: Record) -> list[dict[str, str]]:
    """The same for each featurizer. Its name stands in for a title."""
    recorded = record.run.about if record.run else {}
    names = filter(None, (record.featurizer or "").split("+"))
    return [{"title": n} | (recorded.get(n) or _installed_about("featurizer", n)) for n in names]


@lru_cache(maxsize=_REMEMBERED)
def title(entry: Entry) -> str:
    """A method in words, as in "Random forest, RDKit descriptors"."""
    record = entry.record
    if not record.run or not (model := about_model(record).get("title")):
        return short_name(record).removesuffix(f" / {record.train and record.train.label}")
    # Where the model brings its own features, or takes graphs, its title says enough.
    if "features" in record.run.config.get("model", {}) or record.featurizer in (None, "graph"):
        return model
    blocks = [about["title"] for about in about_features(record)]
    few = len(blocks) <= _MOST_BLOCKS
    return f"{model}, {' + '.join(blocks) if few else record.featurizer}"


def summary(record: Record) -> str:
    """What the method is: in its YAML's words, or in its author's."""
    if declared := record.declaration:
        what = declared.method or "A blind entry to a challenge, known by its code"
        return f"{what.rstrip('.')}. Its training data, as declared: {declared.training_data}"
    return about_model(record).get("summary") or "Its YAML file has no `about` to describe it."


def needs_lookup(record: Record) -> bool:
    """Whether some of a run's features are looked up, so that a structure alone is not enough."""
    blocks = (record.run and record.run.config.get("featurizer")) or {}
    return any(block.get("class", "").rpartition(".")[2] in LOOKUPS for block in blocks.values())


def variant(entry: Entry) -> str:
    """The settings that set a run's method apart from the plain one."""
    return entry.method.partition(" (")[2].removesuffix(")") if entry.record.run else ""


def details(entry: Entry) -> list[str]:
    """What tells apart the entries of a board that share a title."""
    return list(filter(None, [entry.train_label, variant(entry)]))


def label(entry: Entry) -> str:
    more = "; ".join(details(entry))
    return f"{title(entry)} ({more})" if more else title(entry)


def warnings(entry: Entry) -> list[str]:
    """What a reader must know before trusting the score."""
    record, found = entry.record, list(entry.record.caveats)
    if record.run and record.seen_ids:
        found.append(f"trained on {count(len(record.seen_ids), 'test molecule')}")
    elif record.kind == "submission" and record.declaration:
        found += ["training overlap not checked"] * (record.declaration.n_overlap is None)
    return found


def marks(entry: Entry) -> list[str]:
    record = entry.record
    kind = {"challenge": ["blind"], "submission": ["submission"], "run": []}[record.kind]
    return kind + ["outside data"] * entry.uses_outside_data


def notes(board: Board) -> tuple[list[str], dict[Entry, list[str]]]:
    """What holds of all the listed entries, and what of each one besides."""
    each = {e: [*details(e), *marks(e), *warnings(e)] for e in board.listed}
    shared = [note for note in each[board.listed[0]] if all(note in own for own in each.values())]
    return shared, {entry: [n for n in own if n not in shared] for entry, own in each.items()}


def ranks(board: Board) -> dict[str, int]:
    """Of the ranked entries, by id. Equal scores share one."""
    errors = [entry.error for entry in board.ranked]
    return {entry.id: 1 + bisect_left(errors, entry.error) for entry in board.ranked}


def verdict(rank: int | None, tied: bool | None) -> str:
    if rank is None:
        return "not ranked"
    return "best" if rank == 1 else {True: "tied", False: "worse", None: ABSENT}[tied]


def four_metrics(task: TaskInfo) -> list[str]:
    """The one that ranks comes first."""
    return sorted(MEANINGS, key=lambda metric: metric != task.metric)


def post_hoc(board: Board) -> str:
    blind = any(entry.record.kind == "challenge" for entry in board.listed)
    which = "Entries that are not marked blind" if blind else "These entries"
    return f"{which} are post hoc: made after the challenge's labels became public."


def board_table(
    board: Board, ties: Mapping[str, Difference] | None
) -> tuple[str, list[str], list[list[str]]]:
    """The caption, headers and rows of a board as a paper prints it."""
    task, places, rows = board.task, ranks(board), []
    first, *others = four_metrics(task)
    shared, each = notes(board)
    for entry, own in each.items():
        record, gap = entry.record, (ties or {}).get(entry.id)
        if record.unseen:
            own.append(f"{number(getattr(record.unseen, first), task)} on the unseen")
        rows.append(
            [
                str(places.get(entry.id, ABSENT)),
                title(entry) + (f" ({'; '.join(own)})" if own else ""),
                number(entry.error, task),
                interval(record.scores.intervals.get(first), task),
                *(number(getattr(record.scores, metric), task, metric) for metric in others),
                verdict(places.get(entry.id), gap.tied if gap else None),
            ]
        )
    caption = (
        f"{board_title(board)}: errors in {task.unit} on {count(board.test.n, 'molecule')}. "
        f"Ranks are among {count(len(places), 'entry', 'entries')}. Tied: {TIED}."
    )
    if shared:
        caption += f" All entries: {'; '.join(shared)}."
    if task.post_hoc:
        caption += f" {post_hoc(board)}"
    headers = ["#", "Method", _NAMES[first], "95% interval", *map(_NAMES.__getitem__, others)]
    return caption, [*headers, "To best"], rows


def run_details(record: Record) -> str:
    """A run's budget, and the overrides that neither it nor a caveat accounts for."""
    assert record.run
    overrides = record.name.removeprefix(short_name(record))[2:-1].split(", ")
    others = [o for o in overrides if o and not o.startswith(("search", "protocol", "train_range"))]
    return "; ".join([record.run.budget, *others])


def board_title(board: Board) -> str:
    title, label = board.task.title, board.test.label
    is_named = f" {label.lower().removesuffix(' test set')} " in f" {title.lower()} "
    return title if is_named else f"{title}: {label}"


def set_title(board: Board) -> str:
    """Short, for use among the sets of one property."""
    last = board_title(board).replace(": ", ", ").partition(", ")[2] or board_title(board)
    last = last.removesuffix(" set").removesuffix(" test")
    return last[:1].upper() + last[1:]


def noise_floor(task: TaskInfo) -> str | None:
    ends = dict.fromkeys(f"{end:.3g}" for end in task.noise_floor or ())
    return " to ".join(ends) or None


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.{0 if seconds >= 10 * size else 1}f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{max(seconds, 0.1):.1f} s"


def settings(values: dict[str, Any]) -> str:
    return ", ".join(
        f"{key}={value:.4g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in values.items()
    )


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
