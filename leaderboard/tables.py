"""Scores as tables: for the terminal, and as the site's downloads."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from bench.data.writing import csv_text
from bench.records.schema import Record
from bench.scoring import Scores

from . import wording
from .entries import Board, Entry, boards_of, grouped
from .formats import latex_table, markdown_table, markdown_text, one_line
from .papers.published import Figure

FORMATS = ("github", "csv", "json", "latex")
Row = dict[str, Any]
Table = tuple[str, list[str], list[list[str]]]  # title, headers, rows
_PRINTED = ("rmse", "mae", "bias", "sdep", "r2", "within")


def overlap_count(record: Record) -> int | None:
    """How many test molecules the entry was trained on, where that was counted."""
    if record.run:
        return record.run.audit.n_overlap
    return record.declaration.n_overlap if record.declaration else None


def parts_of(record: Record) -> dict[str, Scores]:
    """The scores on the whole test set, on its subsets, and on what the entry has not seen."""
    labels = {name: subset.label for name, subset in record.task.subsets.items()}
    parts = {record.test.label: record.scores}
    parts |= {labels.get(name, name): scores for name, scores in record.subsets.items()}
    if record.declaration and record.declaration.unseen:
        parts["Unseen molecules"] = record.declaration.unseen
    return parts


def record_row(record: Record) -> Row:
    """A result with its numbers unrounded."""
    declared = record.declaration
    return {
        "run_id": record.run_id,
        "name": record.name,
        "kind": record.kind,
        "task": record.task.name,
        "train": record.train and record.train.name,
        "featurizer": record.featurizer,
        "model": record.model,
        **record.scores.model_dump(),
        "subsets": {name: scores.model_dump() for name, scores in record.subsets.items()},
        "unit": record.task.unit,
        "test": record.test.name,
        "test_hash": record.test.hash,
        "train_label": record.train and record.train.label,
        **{key: getattr(record.run, key, None) for key in ("seed", "search", "protocol", "budget")},
        "cpu_seconds": record.run and record.run.cpu_seconds,
        "post_hoc": record.task.post_hoc and record.kind != "challenge",
        "n_overlap": overlap_count(record),
        "unseen": declared.unseen.model_dump() if declared and declared.unseen else {},
        "caveats": record.caveats,
    }


def figure_row(figure: Figure) -> Row:
    return {
        "run_id": None,
        "name": f"{figure.method} ({figure.source})",
        "kind": "published",
        **figure.model_dump(include={"task", "train", "featurizer", "model"}),
        "n": None,
        **figure.model_dump(include=set(_PRINTED)),
    }


def _flat(row: Row) -> Row:
    flat = {key: value for key, value in row.items() if not isinstance(value, dict | list)}
    for metric, (low, high) in row.get("intervals", {}).items():
        flat |= {f"{metric}_low": low, f"{metric}_high": high}
    return flat | {"caveats": "; ".join(row.get("caveats", []))}


def rows_text(rows: Sequence[Row], table_format: str) -> str:
    """Rows as `json` or `csv`."""
    if table_format == "json":
        return json.dumps(rows, indent=1) + "\n"
    return csv_text(pd.DataFrame([_flat(row) for row in rows]).convert_dtypes())


def _score_table(board: Board, entries: Sequence[Entry]) -> Table:
    task = board.task
    others = [metric for metric in _PRINTED if metric != task.metric]
    headers = [
        *("Entry", "Kind", wording.metric_name(task.metric, task), "95% interval"),
        *(wording.metric_name(metric, task) for metric in others),
        *("Id", "Notes"),
    ]
    rows = []
    for entry in entries:
        record, scores = entry.record, entry.record.scores
        seed = [f"seed {record.run.seed}"] if record.run and record.run.seed else []
        rows.append(
            [
                *(record.name, wording.kind_label(record), wording.number(entry.error, task)),
                wording.interval(scores.intervals.get(task.metric), task),
                *(wording.number(getattr(scores, metric), task, metric) for metric in others),
                *(entry.id, "; ".join(seed + record.caveats)),
            ]
        )
    if not any(row[-1] for row in rows):
        headers, rows = headers[:-1], [row[:-1] for row in rows]
    size = wording.count(board.test.n, "molecule")
    return f"{wording.board_title(board)} ({size}, {task.unit})", headers, rows


def _published_tables(figures: Sequence[Figure]) -> Iterator[Table]:
    for title, group in grouped(figures, lambda figure: figure.title).items():
        metric = group[0].metric
        rows = [[f.method, f.train_label, f"{f.error:.2f}", f"{f.r2:.2f}"] for f in group]
        yield (
            f"As printed in {title}",
            ["Method", "Authors' training set", metric.upper(), "R²"],
            rows,
        )


def _text(tables: Sequence[Table], table_format: str) -> str:
    return "\n".join(
        f"% {one_line(title)}\n{latex_table(headers, rows)}\n"
        if table_format == "latex"
        else f"{markdown_text(title)}\n\n{markdown_table(headers, rows)}\n"
        for title, headers, rows in tables
    )


def board_text(board: Board, table_format: str) -> str:
    """A board's listed entries, as `github` or `latex`."""
    return _text([_score_table(board, board.listed)], table_format)


def format_entries(
    entries: Sequence[Entry], table_format: str = "github", figures: Sequence[Figure] = ()
) -> str:
    """Every entry, by test set and score, then the published figures."""
    boards = boards_of(entries)
    if table_format in ("json", "csv"):
        rows = [record_row(entry.record) for board in boards for entry in board.entries]
        return rows_text([*rows, *map(figure_row, figures)], table_format)
    tables = [_score_table(board, board.entries) for board in boards]
    return _text([*tables, *_published_tables(figures)], table_format)


def format_record(record: Record, table_format: str = "github") -> str:
    """One result in full: every metric with its interval, on every part of the test set."""
    if table_format in ("json", "csv"):
        return rows_text([record_row(record)], table_format)
    task, parts = record.task, parts_of(record)
    rows = [["Molecules", *(f"{scores.n:,}" for scores in parts.values())]]
    for metric in wording.METRICS:
        if getattr(record.scores, metric) is not None:
            cells = (wording.estimate(scores, task, metric) for scores in parts.values())
            rows.append([wording.metric_name(metric, task), *cells])
    title = f"{task.title} ({task.unit}), with 95% intervals"
    return _text([(title, ["", *parts], rows)], table_format)


def print_runs(folders: list[Path]) -> None:
    """Print the scores of these records."""
    print(format_entries([Entry.read(folder) for folder in dict.fromkeys(folders)]), end="")
