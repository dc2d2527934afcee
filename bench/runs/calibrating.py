"""A run's model with its intervals and its domain, both from training rows alone."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from bench import featurizing, records
from bench.chem.identity import compound_groups
from bench.chem.similarity import nearest, packed_fingerprints
from bench.data.folds import folds, honest_splits
from bench.dataset import BORROWED, RELATION, SEEN
from bench.features import Array, Features
from bench.prediction import estimators
from bench.prediction.calibration import FEWEST_ROWS, Calibration, calibrate
from bench.prediction.domain import Domain
from bench.prediction.fitted import Fitted
from bench.prediction.model import SavedModel
from bench.runs.plan import Plan
from bench.runs.restore import FittedRun, benchmark_of
from bench.runtime import cache, provenance, workers

log = logging.getLogger(__name__)
_FOLDS = 5
# Coverage is then within about 1 point of the aim, and another fit is not worth its time.
_ENOUGH_ERRORS = 1000
# Each holds `prediction` and any `std`, by id, from a fit on the other training rows.
Folds = Iterable[pd.DataFrame]


def _from_protocol(run: FittedRun) -> Folds:
    stored = None if run.all_data else records.read_predictions(run.folder, records.VALIDATION)
    return [] if stored is None else [fold for _, fold in stored.groupby("resample")]


def _own_folds(fitted: Fitted) -> tuple[Array, Array] | None:
    return getattr(fitted.estimator, "out_of_fold_", None)


def _from_estimator(run: FittedRun, ids: pd.Index) -> Folds:
    if (found := run.model.ask(_own_folds)) is None:
        return []
    rows = pd.DataFrame({"prediction": found[1]}, ids[found[0]])
    # Which rows shared a fold is not told. A part of this size stands for one.
    size = -(-len(ids) // _FOLDS)
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _fit_and_predict(
    plan: Plan, tuned: dict[str, object], X: Features, y: Array, new: Features
) -> pd.DataFrame:
    model = estimators.fit(estimators.new_model(plan, tuned), X, y, plan.seed)
    return estimators.predict(model, new)


def _from_refits(run: FittedRun, X: Features, rows: pd.DataFrame) -> Iterator[pd.DataFrame]:
    compounds, plan = pd.factorize(compound_groups(rows["smiles"]))[0], run.fit.plan
    if len(set(compounds[rows.index.isin(_telling(X))])) < FEWEST_ROWS:
        return
    log.info("Calibrating the intervals on training rows. This is done once for each fit.")
    y = rows["value"].to_numpy(float)
    splits = honest_splits(X.rows, compounds, lambda own: folds(compounds[own], _FOLDS, plan.seed))
    for seen, unseen in splits:
        yield workers.call(_fit_and_predict, plan, run.tuned, X[seen], y[seen], X[unseen])


def _telling(X: Features) -> pd.Index:
    """The rows whose errors are like those of a new molecule of the task."""
    exact = X.rows.filter([RELATION]).eq("=").all(axis=1)
    return X.rows.index[exact & ~X.rows.filter([BORROWED, SEEN]).any(axis=1)]


def _held_out(run: FittedRun, X: Features, rows: pd.DataFrame) -> pd.DataFrame | None:
    """Each row's first prediction by a fit that did not see it, until there are enough."""
    fingerprints, wanted = packed_fingerprints(rows["smiles"]), _telling(X)
    parts: list[pd.DataFrame] = []
    source = _from_protocol(run) or _from_estimator(run, rows.index) or _from_refits(run, X, rows)
    for fold in source if len(wanted) >= FEWEST_ROWS else ():
        seen = fingerprints[~rows.index.isin(fold.index)]
        fold = fold[fold.index.isin(wanted)].filter(["prediction", "std"]).astype(float)
        similarity, _ = nearest(fingerprints[rows.index.get_indexer(fold.index)], seen)
        parts.append(fold.assign(measured=rows["value"][fold.index], similarity=similarity))
        wanted = wanted.difference(fold.index)
        if wanted.empty or sum(map(len, parts)) >= _ENOUGH_ERRORS:
            break
    return pd.concat(parts) if parts else None


def _known_inputs(run: FittedRun) -> pd.DataFrame | None:
    """For features that are looked up: the task's ids and structures, and what it supplies."""
    if not any(about.style == "lookup" for about in run.fit.about.values()):
        return None
    benchmark = benchmark_of(run)
    inputs = pd.concat([benchmark.train.inputs, benchmark.test.inputs])
    return inputs.filter(["smiles", *benchmark.task.supplies])


def _study(run: FittedRun) -> tuple[Calibration, Domain]:
    train, X = run.fit.train, run.fit.X
    if not run.fit.traits.learns:  # it was given no rows, but its errors on them tell as much
        X, _ = featurizing.featurize(run.fit.featurizers, train.inputs)
        X = Features(X.rows.join(train.side_labels), X.blocks)
    rows = train.rows.loc[X.rows.index]
    smiles = (rows if run.fit.traits.learns else train.rows)["smiles"]
    return calibrate(_held_out(run, X, rows)), Domain.of(smiles, X, _known_inputs(run))


def calibrated(run: FittedRun) -> SavedModel:
    """Worked out once for each fit, protocol and test set."""
    code = provenance.fingerprint(__name__).key
    key = cache.digest(run.key, code, run.record.test.hash)
    calibration, domain = cache.remember(f"calibrations/{key[:24]}", lambda: _study(run))
    changes = {"calibration": calibration, "n_train": len(domain.ids)}
    return replace(run.model, about=run.model.about.model_copy(update=changes), domain=domain)
