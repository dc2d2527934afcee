"""The work done in worker processes: one resample, or the final fit."""

import logging
from pathlib import Path
from typing import Any

import pandas as pd

from bench.contracts import Model
from bench.features import Array, Features
from bench.prediction import estimators
from bench.runs.plan import Examples, FitResult, Plan, ResampleResult
from bench.runs.search import tune
from bench.runtime import cache
from bench.runtime.meter import Cost, measured, total

log = logging.getLogger(__name__)


def resample(plan: Plan, data: Examples, numbered: tuple[int, tuple[Array, Array]]) -> None:
    """Tune and fit on one part of the training rows, and store the predictions for the other."""
    number, (kept, held) = numbered
    inner = data[kept]
    tuning = tune(plan, inner.X, inner.y, inner.groups, number)
    with measured() as cost:
        model = estimators.fit(estimators.new_model(plan, tuning.best), inner.X, inner.y, plan.seed)
        predictions = estimators.predict(model, data.X[held])
    result = ResampleResult(predictions, tuning.best, tuning.trials, total([tuning.cost, cost]))
    cache.store(plan.resample_file(number), value=result)


def _model_file(plan: Plan, tuned: dict[str, Any]) -> Path:
    return plan.folder / f"model-{cache.digest(tuned)[:12]}.zip"


def load_model(plan: Plan, tuned: dict[str, Any]) -> tuple[Model, Cost]:
    """Raises KeyError if the cache does not have it."""
    model, cost = cache.load(_model_file(plan, tuned))
    return model, cost


def fit_model(plan: Plan, tuned: dict[str, Any], X: Features, y: Array) -> tuple[Model, Cost]:
    model = estimators.new_model(plan, tuned)
    with measured() as cost:
        estimators.fit(model, X, y, plan.seed)
    cache.store(_model_file(plan, tuned), value=(model, cost))
    return model, cost


def fit_and_predict(plan: Plan, data: Examples, test: Features) -> tuple[FitResult, pd.DataFrame]:
    tuning = tune(plan, data.X, data.y, data.groups, None)
    try:
        model, fit_cost = load_model(plan, tuning.best)
    except KeyError:
        log.info("  fitting on %d molecules", len(data.X))
        model, fit_cost = fit_model(plan, tuning.best, data.X, data.y)
    with measured() as predict_cost:
        predictions = estimators.predict(model, test)
    costs = {"search": tuning.cost, "fit": fit_cost, "predict": predict_cost}
    return FitResult(tuning.best, tuning.trials, costs, getattr(model, "notes_", {})), predictions
