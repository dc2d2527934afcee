"""Scores as tables: for the terminal, and as the site's downloads."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import pandas as pd

from bench.data.writing import csv_text
from bench.records.schema import Record
from bench.scoring import EXACT, Scores

from . import latex, wording
from .entries import REFERENCE, Board, Entry, boards_of, grouped
from .evidence import Evidence
from .formats import markdown_table, markdown_text
from .papers.published import Figure
from .ranking.stored import Stored, field_key

FORMATS = ("github", "csv", "json", "latex")
Row = dict[str, Any]
Table = tuple[str, list[str], list[list[str]]]  # title, headers, rows
_PRINTED = ("rmse", "mae", "bias", "sdep", "r2", "within")


def overlap_count(record: Record) -> int | None:
    """How many test molecules the entry was trained on, where that was counted."""
    if record.run:
        return record.run.audit.n_overlap
    return record.declaration.n_overlap if record.declaration else None


def _side_scores(record: Record) -> dict[str, Scores]:
    labels = {
        name: subset.label for name, subset in ({"exact": EXACT} | record.task.subsets).items()
    }
    parts = {labels.get(name, name): scores for name, scores in record.subsets.items()}
    parts |= {"Unseen molecules": record.unseen} if record.unseen else {}
    return {label: scores for label, scores in parts.items() if scores.n < record.scores.n}


def parts_of(record: Record) -> dict[str, Scores]:
    """The scores on the whole test set, on its subsets, and on what the entry has not seen."""
    return {record.test.label: record.scores} | _side_scores(record)


def _validation(record: Record, metric: str) -> float | None:
    """The mean over the resamples."""
    validation = record.run and record.run.validation
    return (
        fmean(getattr(each.scores, metric) for each in validation.resamples) if validation else None
    )


def record_row(record: Record) -> Row:
    """A result with its numbers unrounded."""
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
        "unseen": record.unseen.model_dump() if record.unseen else {},
        **{f"validation_{metric}": _validation(record, metric) for metric in ("rmse", "mae")},
        "caveats": record.caveats,
    }


def _in_order(board: Board) -> list[Entry]:
    """By score, with superseded runs last. A run of the user's stands for its reference twin."""
    twins = set(board.twins.values())
    shown = (entry for entry in board.entries if entry.also_local or entry not in twins)
    return sorted(shown, key=lambda entry: entry in board.superseded)


def entry_rows(entries: Sequence[Entry], figures: Sequence[Figure] = ()) -> list[Row]:
    """Every entry, by test set and score, then the published figures."""
    rows = [
        record_row(entry.record)
        | {
            "method": entry.method,
            "outside_data": entry.uses_outside_data,
            "superseded": entry in board.superseded,
            "ranked": not entry.unranked and entry not in board.superseded,
        }
        for board in boards_of(entries)
        for entry in _in_order(board)
    ]
    return [*rows, *map(figure_row, figures)]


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
    flat |= row.get("tasks", {})
    return flat | {"caveats": "; ".join(row.get("caveats", []))}


def rows_text(rows: Sequence[Row], table_format: str) -> str:
    """Rows as `json` or `csv`."""
    if table_format == "json":
        return json.dumps(rows, indent=1) + "\n"
    return csv_text(pd.DataFrame([_flat(row) for row in rows]).convert_dtypes())


def _notes(entry: Entry, board: Board) -> list[str]:
    record = entry.record
    notes = ["superseded"] * (entry in board.superseded) + [
        "outside data"
    ] * entry.uses_outside_data
    notes += [f"not ranked: {entry.why_unranked}"] * entry.unranked
    notes += [f"seed {record.run.seed}"] if record.run and record.run.seed else []
    if record.run and (seen := record.run.audit.n_overlap):
        notes.append(f"trained on {wording.count(seen, 'test molecule')}")
    return list(dict.fromkeys(notes + record.caveats))


def _score_table(board: Board) -> Table:
    task = digits = board.task
    within = wording.metric_name("within", task)
    if stored := board.latest.stored_task:  # the tolerance has kept its unit
        within += f" {stored.unit}"
        digits = task.model_copy(update={"tolerance": board.entries[0].error})
    first = wording.metric_name(task.metric, task)
    rows = []
    for entry in _in_order(board):
        record, scores = entry.record, entry.record.scores
        row = {"Entry": record.name, "Kind": wording.kind_label(record)}
        if validated := _validation(record, task.metric):
            row[f"Validation {first}"] = wording.number(validated, digits)
        row[first] = wording.number(entry.error, digits)
        row["95% interval"] = wording.interval(scores.intervals.get(task.metric), digits)
        for label, part in _side_scores(record).items():
            row[label] = wording.number(getattr(part, task.metric), digits)
        for metric in (metric for metric in _PRINTED if metric not in (task.metric, "within")):
            row[wording.metric_name(metric, task)] = wording.number(
                getattr(scores, metric), digits, metric
            )
        share = scores.within if record.task.tolerance == task.tolerance else None
        row[within] = wording.number(share, task, "within")
        rows.append(row | {"Id": entry.id, "Notes": "; ".join(_notes(entry, board))})
    headers = _merged_order(rows)
    size = wording.count(board.test.n, "molecule")
    cells = [[row.get(header, wording.ABSENT) for header in headers] for row in rows]
    return f"{wording.board_title(board)} ({size}, {task.unit})", headers, cells


def _merged_order(rows: Sequence[Row]) -> list[str]:
    """Every key of the rows, each after the one that it follows in its own row."""
    order: list[str] = []
    for keys in dict.fromkeys(map(tuple, rows)):
        for before, key in zip((None, *keys), keys, strict=False):
            if key not in order:
                order.insert(order.index(before) + 1 if before else 0, key)
    return order


def _published_tables(figures: Sequence[Figure]) -> Iterator[Table]:
    for title, group in grouped(figures, lambda figure: figure.title).items():
        metric = group[0].metric
        rows = [[f.method, f.train_label, f"{f.error:.2f}", f"{f.r2:.2f}"] for f in group]
        yield (
            f"As printed in {title}",
            ["Method", "Authors' training set", metric.upper(), "R²"],
            rows,
        )


def _without_empty_notes(title: str, headers: list[str], rows: list[list[str]]) -> Table:
    if headers[-1] == "Notes" and not any(row[-1] for row in rows):
        return title, headers[:-1], [row[:-1] for row in rows]
    return title, headers, rows


def tables_text(tables: Sequence[Table], table_format: str) -> str:
    """Tables as `github` or `latex`."""
    tables = [_without_empty_notes(*table) for table in tables]
    if table_format == "latex":
        return latex.document([latex.table(*table) for table in tables])
    return "\n".join(
        f"{markdown_text(title)}\n\n{markdown_table(headers, rows)}\n"
        for title, headers, rows in tables
    )


def _for_a_paper(boards: Sequence[Board], evidence: Evidence) -> Iterator[Table]:
    stored = Stored.read(REFERENCE)
    for board in boards:
        ties = None  # in another unit the ranks may differ too
        if not board.latest.stored_task:
            ties = stored.ties.get(field_key(board)) or stored.ties_of(board, evidence)
        yield wording.board_table(board, ties)


def format_entries(
    entries: Sequence[Entry],
    table_format: str = "github",
    figures: Sequence[Figure] = (),
    config_dir: Path | None = None,
) -> str:
    """Every entry, by test set and score, then the published figures. LaTeX has the boards."""
    if table_format in ("json", "csv"):
        return rows_text(entry_rows(entries, figures), table_format)
    boards = boards_of(entries)
    tables = (
        _for_a_paper(boards, Evidence(config_dir=config_dir))
        if table_format == "latex"
        else map(_score_table, boards)
    )
    return tables_text([*tables, *_published_tables(figures)], table_format)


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
    return tables_text([(title, ["", *parts], rows)], table_format)


def format_scores(scores: Scores, table_format: str = "github") -> str:
    """Scores that belong to no record, and so have no tolerance to set their decimals."""
    if table_format in ("json", "csv"):
        return rows_text([scores.model_dump()], table_format)
    rows = [
        [
            metric,
            f"{value:.4g}",
            " to ".join(f"{end:.4g}" for end in scores.intervals.get(metric, ())),
        ]
        for metric in wording.METRICS
        if (value := getattr(scores, metric)) is not None
    ]
    title = f"On {wording.count(scores.n, 'molecule')}"
    return tables_text([(title, ["Metric", "Score", "95% interval"], rows)], table_format)


def print_runs(folders: list[Path]) -> None:
    """Print the scores of these records."""
    print(format_entries([Entry.read(folder) for folder in dict.fromkeys(folders)]), end="")
