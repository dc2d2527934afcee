"""A run's model, fitted again to parts of its training rows and judged on the other part."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from tqdm import tqdm

from bench.chem.identity import compound_groups
from bench.data.folds import folds, honest_splits
from bench.dataset import BORROWED, SEEN
from bench.errors import InputError
from bench.explain.shuffling import Target, shuffled_predictions
from bench.features import Array
from bench.prediction import estimators
from bench.runs.restore import FittedRun
from bench.runtime import cache, provenance, workers
from bench.scoring import bootstrap_counts

log = logging.getLogger(__name__)
FEWEST_COMPOUNDS = 15
_FOLDS = 5
_MOST_HELD_OUT = 1000
_ENOUGH_HELD_OUT = 200  # further folds are fitted until so many molecules are held out
_FRACTIONS = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
_SMALLEST_FIT = 10
_SHUFFLES = 3


@dataclass(frozen=True)
class HeldOut:
    """Each array has one column for each held-out molecule."""

    sizes: list[int]  # of the fits, rising
    residuals: Array  # (size, molecule)
    shuffled: Array  # residuals of the largest fit: (target, shuffle, molecule)
    folds: int


def hold_out(run: FittedRun, targets: Sequence[Target], seed: int) -> HeldOut | None:
    """None where the training rows are too few to divide."""
    X, _ = run.training_data()
    compounds = pd.factorize(compound_groups(X.rows["smiles"]))[0]
    telling = ~X.rows.filter([BORROWED, SEEN]).any(axis=1).to_numpy()
    if len(set(compounds[telling])) < FEWEST_COMPOUNDS:
        return None
    rng = np.random.default_rng(seed)
    count = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // int(telling.sum())))
    every = honest_splits(X.rows, compounds, lambda own: folds(compounds[own], _FOLDS, seed))
    splits = [
        (rng.permutation(kept), rng.permutation(held)[:_MOST_HELD_OUT])
        for kept, held in every[:count]
    ]
    largest = min(len(kept) for kept, _ in splits)
    sizes = [size for part in _FRACTIONS[:-1] if (size := int(part * largest)) >= _SMALLEST_FIT]
    code = provenance.fingerprint(__name__).key

    def fit(size: int, kept: Array, held: Array) -> Array:
        arguments = (kept[:size].tolist(), held.tolist(), targets if size == largest else [], seed)
        name = f"explain/{cache.digest(run.key, code, arguments)[:24]}"
        return np.asarray(cache.remember(name, lambda: workers.call(_residuals, run, *arguments)))

    found = {}
    for size in tqdm([*sizes, largest], "Refitting", unit="size", disable=None):
        try:
            found[size] = np.concatenate([fit(size, *split) for split in splits], axis=1)
        except (InputError, ValueError) as refusal:  # it may need more rows, as for 20 neighbours
            log.warning("  The model cannot be fitted to %d molecules: %s", size, refusal)
    if largest not in found:
        return None
    residuals = np.array([rows[0] for rows in found.values()])
    shuffled = found[largest][1:].reshape(len(targets), _SHUFFLES, residuals.shape[1])
    return HeldOut(list(found), residuals, shuffled, count)


def _residuals(
    run: FittedRun, kept: list[int], held: list[int], targets: Sequence[Target], seed: int
) -> Array:
    """A row for the features as they are, and then one for each shuffle of each target."""
    X, y = run.training_data()
    model = estimators.fit(run.new_model(), X[kept], y[kept], run.fit.plan.seed)
    repeated = [target for target in targets for _ in range(_SHUFFLES)]
    plain = estimators.finite(model.predict(X[held]), X[held])
    shuffled = shuffled_predictions(model, X[held], repeated, seed)
    return np.array([each - y[held] for each in (plain, *shuffled)])


def error_draws(residuals: Array, metric: str) -> Array:
    """Each row's RMSE or MAE: first as it is, then in bootstrap resamples that all rows share.

    `residuals` is (row, molecule) or (row, repeat, molecule), and the result (1 + draws, row).
    """
    power = 2 if metric == "rmse" else 1
    n = residuals.shape[-1]
    losses = (np.abs(residuals) ** power).reshape(len(residuals), -1, n).mean(axis=1)
    means = [counts @ losses.T / n for counts in (np.ones((1, n)), *bootstrap_counts(n))]
    return np.asarray(np.concatenate(means) ** (1 / power))


def with_interval(draws: Array, name: str) -> pd.DataFrame:
    low, high = np.percentile(draws[1:], [2.5, 97.5], axis=0)
    return pd.DataFrame({name: draws[0], "low": low, "high": high})
