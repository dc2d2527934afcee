"""How far a fit can be trusted, from training rows that copies of it did not see.

The copies give the errors, and MAPIE their conformal quantile. The interval is then centred on
the prediction of the run's own model, which saw every training row.
"""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.chem.identity import loose_keys
from bench.chem.similarity import nearest, packed_fingerprints
from bench.features import Array, Features
from bench.prediction import estimators
from bench.runs.protocols import folds
from bench.runs.restore import FittedRun
from bench.runtime import cache, provenance, workers

log = logging.getLogger(__name__)
CONFIDENCE = 0.9
FEWEST_ROWS = 20
_FOLDS = 5
# Coverage is then within about 1 point of the aim, and another fit is not worth its time.
_ENOUGH_ERRORS = 1000
_ERRORS_FOR_A_TREND = 200
_NARROWEST = 0.5  # of the average interval
_DOMAIN_PERCENTILE = 5
_LOWEST_DOMAIN_LIMIT = 0.2  # unrelated molecules reach this by chance


@dataclass(frozen=True)
class Calibration:
    half_width: float = np.nan  # in units of `scale`; NaN without enough rows
    domain_limit: float = _LOWEST_DOMAIN_LIMIT  # less similar than this is outside the domain
    trend: tuple[float, float] = (0.0, 1.0)  # slope and intercept of error against similarity

    def scale(self, answers: pd.DataFrame) -> Array:
        """How hard each molecule is, by its `similarity` and the model's own `std`, if any."""
        factor = np.maximum(np.polyval(self.trend, answers["similarity"].to_numpy()), _NARROWEST)
        return np.asarray(factor * np.maximum(answers.get("std", 1.0), 1e-9))


def _trend(similarity: Array, errors: Array) -> tuple[float, float]:
    """Flat unless errors grow with distance, and there are so many that a line cannot overfit."""
    sizes = np.abs(errors)
    if len(sizes) >= _ERRORS_FOR_A_TREND and sizes.any() and np.ptp(similarity) > 0:
        slope, intercept = np.polyfit(similarity, sizes / sizes.mean(), 1)
        if slope < 0:
            return float(slope), float(intercept)
    return Calibration.trend


def _conformal_half_width(errors: Array) -> float:
    from mapie.regression import SplitConformalRegressor
    from sklearn.dummy import DummyRegressor

    # To MAPIE the errors are the labels of a model that always says 0.
    nothing = np.zeros((len(errors), 1))
    zero = DummyRegressor(strategy="constant", constant=0.0).fit(nothing, errors)
    conformal = SplitConformalRegressor(zero, confidence_level=CONFIDENCE, prefit=True)
    _, bounds = conformal.conformalize(nothing, errors).predict_interval(nothing[:1])
    return float(bounds[0, 1, 0])


def calibrate(held_out: pd.DataFrame) -> Calibration:
    """From `measured`, `prediction`, `similarity` and any `std` of molecules a fit did not see."""
    errors = (held_out["measured"] - held_out["prediction"]).to_numpy()
    similarity = held_out["similarity"].to_numpy()
    shape = Calibration(trend=_trend(similarity, errors / Calibration().scale(held_out)))
    limit = max(float(np.percentile(similarity, _DOMAIN_PERCENTILE)), _LOWEST_DOMAIN_LIMIT)
    return Calibration(_conformal_half_width(errors / shape.scale(held_out)), limit, shape.trend)


def _cross_validate(run: FittedRun, X: Features, y: Array, seed: int) -> Calibration:
    compounds = pd.factorize(loose_keys(X.rows["smiles"]))[0]
    if len(set(compounds)) < FEWEST_ROWS:
        return Calibration()
    fingerprints = packed_fingerprints(X.rows["smiles"])
    parts = []
    for seen, unseen in folds(compounds, _FOLDS, seed):
        predicted = estimators.predict(
            estimators.fit(run.new_model(), X[seen], y[seen], seed), X[unseen]
        )
        similarity, _ = nearest(fingerprints[unseen], fingerprints[seen])
        parts.append(predicted.assign(measured=y[unseen], similarity=similarity))
        if sum(map(len, parts)) >= _ENOUGH_ERRORS:
            break
    return calibrate(pd.concat(parts))


def calibration_of(run: FittedRun) -> Calibration:
    """Worked out once for each fit, in a worker."""

    def compute() -> Calibration:
        log.info("Calibrating the intervals on training rows. This is done once for each fit.")
        # Not `training_data`, which is empty for a model that learns nothing.
        X, _ = run.featurize(run.fit.train.inputs)
        y = run.fit.train.rows.loc[X.rows.index, "value"].to_numpy(float)
        return workers.call(_cross_validate, run, X, y, run.fit.plan.seed)

    code = provenance.fingerprint(__name__).key
    return cache.remember(f"calibrations/{run.key}-{code}", compute)
