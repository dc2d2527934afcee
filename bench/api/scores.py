"""Scoring predictions, and comparing methods."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, overload

import numpy as np
import pandas as pd

from bench.errors import InputError, unknown_name
from bench.scoring import Scores, score_values, signed_errors
from bench.scoring.statistics import POWERS, against_best

log = logging.getLogger(__name__)
Where = str | PathLike[str]


def _path(where: Where | None) -> Path | None:
    return None if where is None else Path(where).expanduser()


def _source(given: Where | pd.DataFrame) -> Path | pd.DataFrame:
    return given if isinstance(given, pd.DataFrame) else Path(given).expanduser()


def _names(task: str | Sequence[str] | None) -> Sequence[str]:
    return [task] if isinstance(task, str) else task or ()


def score(
    predictions: Where | pd.DataFrame | pd.Series,
    task: str,
    train: str | None = None,
    *,
    trained_on: Where | pd.DataFrame | None = None,
    config_dir: Where | None = None,
) -> Scores:
    """Score predictions that were made elsewhere, as `bench score` does.

    Args:
        predictions: A file or DataFrame with `prediction` (and perhaps `std`) by `id`, `smiles`
            or `name`, or a Series on the test ids. Every test molecule needs exactly one row.
        task: The task whose test set they are for.
        train: Says which test set, where the task has several.
        trained_on: The training structures. Test molecules among them are left out of the score.
        config_dir: Where your own tasks' YAML files are.

    Returns:
        The scores: `.rmse`, `.mae`, `.r2` and others, with their 95% `.intervals`. Signs of a
        wrong unit or of copied labels are logged as warnings.
    """
    from bench.leaderboard.submission import score_file

    if isinstance(predictions, pd.Series):
        predictions = predictions.to_frame("prediction")
    if isinstance(predictions, pd.DataFrame) and set(predictions) <= {"prediction", "std"}:
        predictions = predictions.rename_axis(predictions.index.name or "id")
    training = None if trained_on is None else _source(trained_on)
    record = score_file(
        _source(predictions), task, train, training_file=training, config_dir=_path(config_dir)
    ).record
    for caveat in record.caveats:
        log.warning("warning: %s", caveat)
    if record.seen_ids and not record.unseen:
        raise InputError("Every test molecule is among the training structures.")
    scores: Scores = record.unseen or record.scores
    return scores


def table(
    results: Where | None = None,
    task: str | None = None,
    reference: bool = False,
    *,
    unit: str | None = None,
    config_dir: Where | None = None,
) -> pd.DataFrame:
    """The scores of the records, by test set and score, as `bench table --format json` has them.

    Args:
        results: The folder of records. The default is `./results`.
        task: This task alone.
        reference: Add the reference records, the challenge's entries and the papers' figures.
        unit: Score in this unit. `"given"` is that of the file that each set came from.
        config_dir: Where your own tasks' YAML files are.
    """
    from bench.leaderboard.queries import table_contents
    from bench.leaderboard.tables import entry_rows

    found = table_contents(_path(results), task, reference, unit, _path(config_dir))
    return pd.DataFrame(entry_rows(*found))


def table_of(folders: Sequence[Path]) -> pd.DataFrame:
    """As `table`, for these records alone."""
    from bench.leaderboard.entries import Entry
    from bench.leaderboard.tables import entry_rows

    return pd.DataFrame(entry_rows([Entry.read(folder) for folder in dict.fromkeys(folders)]))


def rank(
    property: str,
    results: Where | None = None,
    reference: bool = False,
    *,
    task: str | Sequence[str] | None = None,
    config_dir: Where | None = None,
) -> pd.DataFrame:
    """Rank methods across the test sets of a property, as `bench rank` does.

    Args:
        property: Such as `"solubility"` or `"melting_point"`.
        results: The folder of records. The default is `./results`.
        reference: Add the reference records.
        task: Rank on these tasks alone.
        config_dir: Where your own tasks' YAML files are.

    Returns:
        A row for each method, best first: `name`, `model`, `featurizer`, `score` (the geometric
        mean of its error over the training mean's), that score's 95% interval from `low` to
        `high`, `tied` (with the best) and `tasks` (its error on each set). A method that lacks a
        set comes last, with no score.
    """
    from bench.leaderboard.queries import ranking_of
    from bench.leaderboard.ranking.reports import ranking_rows

    ranking = ranking_of(property, _path(results), reference, _names(task), _path(config_dir))
    return pd.DataFrame(ranking_rows(ranking))


def _numbers(frame: pd.DataFrame) -> pd.DataFrame:
    numbers = frame.apply(pd.to_numeric, errors="coerce").astype(float)
    if len(faulty := (~np.isfinite(numbers)).sum().loc[lambda counts: counts > 0]):
        counts = ", ".join(f"{count} of {name!r}" for name, count in faulty.items())
        raise InputError(f"Some values are missing or are not numbers: {counts}.")
    return numbers


def _on_rows_of(predictions: pd.DataFrame, values: Any, what: str) -> pd.Series:
    """A Series is matched by its index, and anything else by position."""
    if np.ndim(values) != 1:
        raise InputError(f"The {what} must be one Series or list.")
    if len(values) != len(predictions):
        raise InputError(f"There are {len(predictions)} predictions and {len(values)} {what}.")
    if not isinstance(values, pd.Series) or values.index.equals(predictions.index):
        return pd.Series(np.asarray(values), predictions.index)
    if not (predictions.index.is_unique and predictions.index.isin(values.index).all()):
        raise InputError(f"The predictions and the {what} are not on the same index.")
    return values.loc[predictions.index]


def _compare_columns(
    predictions: pd.DataFrame, measured: Any, metric: str, relation: Any
) -> pd.DataFrame:
    if metric not in POWERS:
        raise unknown_name("metric", metric, POWERS)
    if not isinstance(predictions, pd.DataFrame) or predictions.empty:
        raise InputError("The predictions must be a DataFrame with a column for each method.")
    labels = _numbers(_on_rows_of(predictions, measured, "measured values").to_frame("measured"))
    values, columns = labels["measured"].to_numpy(), _numbers(predictions).to_numpy().T
    if relation is not None:
        relation = _on_rows_of(predictions, relation, "relations")
        if not relation.isin(["=", "<", ">"]).all():
            raise InputError("A relation is =, < or >.")
    scores = [score_values(values, column, 0, relation=relation) for column in columns]
    gaps = against_best(signed_errors(values, columns, relation), metric)
    rows = [
        (getattr(each, metric), *each.intervals.get(metric, (np.nan, np.nan)), gap.tied)
        for each, gap in zip(scores, gaps, strict=True)
    ]
    found = pd.DataFrame(rows, predictions.columns, ["score", "low", "high", "tied"])
    return found.rename_axis("method").sort_values("score", kind="stable")


@overload
def compare(
    predictions: pd.DataFrame, measured: Any, metric: str = "rmse", *, relation: Any = None
) -> pd.DataFrame: ...
@overload
def compare(
    predictions: str,
    measured: str,
    *,
    results: Where | None = None,
    reference: bool = False,
    task: str | Sequence[str] | None = None,
    config_dir: Where | None = None,
) -> dict[str, Any]: ...
def compare(
    predictions: pd.DataFrame | str,
    measured: Any,
    metric: str = "rmse",
    *,
    relation: Any = None,
    results: Where | None = None,
    reference: bool = False,
    task: str | Sequence[str] | None = None,
    config_dir: Where | None = None,
) -> pd.DataFrame | dict[str, Any]:
    """Which of several methods' predictions are best, and which cannot be told from the best.

    Given two names of runs or methods in place of `predictions` and `measured`, it returns what
    `bench compare A B --format json` prints, as a dict.

    Args:
        predictions: A column for each method, and a row for each molecule.
        measured: The measured values. A Series is matched by its index.
        metric: `"rmse"` or `"mae"`.
        relation: `=`, `<` or `>` for each measured value, if some are bounds.
        results: With names: the folder of records. The default is `./results`.
        reference: With names: add the reference records.
        task: With names: compare methods on these tasks, or this property, alone.
        config_dir: With names: where your own tasks' YAML files are.

    Returns:
        A row for each method, best first: its `score`, that score's 95% interval from `low` to
        `high`, and `tied`, which is true unless a paired test shows it to be worse than the best.
    """
    if not (isinstance(predictions, str) and isinstance(measured, str)):
        return _compare_columns(predictions, measured, metric, relation)
    from bench.leaderboard.queries import verdict_on
    from bench.leaderboard.ranking.reports import verdict_row

    where = _path(results), reference, _names(task), _path(config_dir)
    return verdict_row(verdict_on(predictions, measured, *where))
