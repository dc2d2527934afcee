"""Predictions with one feature, or one whole block of them, shuffled among the molecules."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bench.contracts import Model
from bench.features import Array, Features
from bench.prediction import estimators
from bench.runs.restore import FittedRun

MOST_COLUMNS = 25
_SCREENED_MOLECULES = 64
_ROWS_IN_CALL = 4096  # a call can cost more than its rows, as when a network is built anew


class Target(NamedTuple):
    name: str
    block: int
    column: int | None  # None for the whole block


def shuffled_predictions(
    model: Model, X: Features, targets: Sequence[Target], seed: int
) -> Iterator[Array]:
    rng, n = np.random.default_rng(seed), len(X)
    step = max(1, _ROWS_IN_CALL // n)
    for start in range(0, len(targets), step):
        batch = targets[start : start + step]
        copies = X[np.tile(np.arange(n), len(batch))]
        # Ids are unique wherever else a model meets them.
        copies = replace(copies, rows=copies.rows.reset_index(drop=True).rename(index=str))
        for number, target in enumerate(batch):
            values = copies.blocks[target.block].values[number * n :][:n]
            columns = slice(None) if target.column is None else target.column
            values[:, columns] = values[rng.permutation(n), columns]
        yield from estimators.finite(model.predict(copies), copies).reshape(len(batch), n)


def choose_targets(run: FittedRun, seed: int) -> list[Target]:
    """Whole blocks, and the columns that move the predictions most. No label has a say."""
    X, _ = run.training_data()
    X = X[np.random.default_rng(seed).permutation(len(X))[:_SCREENED_MOLECULES]]
    blocks = [(place, block) for place, block in enumerate(X.blocks) if block.kind != "graph"]
    columns = [
        Target(f"{block.name}:{name}", place, column)
        for place, block in blocks
        for column, name in enumerate(block.columns)
    ]
    if len(columns) > MOST_COLUMNS:
        table = np.nan_to_num(X.matrix())
        columns = [columns[place] for place in np.flatnonzero((table != table[0]).any(axis=0))]
        model = run.model.fitted().estimator
        plain = estimators.finite(model.predict(X), X)
        moves = [np.mean((p - plain) ** 2) for p in shuffled_predictions(model, X, columns, seed)]
        columns = [columns[place] for place in np.argsort(moves)[::-1][:MOST_COLUMNS]]
    whole = [Target(f"{block.name} (all)", place, None) for place, block in blocks]
    return [*(whole if len(X.blocks) > 1 else []), *columns]
