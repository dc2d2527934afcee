"""How far a fit can be trusted, from training rows that copies of it did not see.

The copies give the errors, and MAPIE their conformal quantile. The interval is then centred on
the prediction of the run's own model, which saw every training row.
"""

import logging
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench import cache, provenance, workers
from bench.chem.identity import loose_keys
from bench.chem.similarity import nearest, packed_fingerprints
from bench.features import Array, Features
from bench.runs import learner
from bench.runs.protocols import folds
from bench.runs.restore import FittedRun

log = logging.getLogger(__name__)
CONFIDENCE = 0.9
FEWEST_ROWS = 20
_FOLDS = 5
# Coverage is then within about 1 point of the aim, and another fit is not worth its time.
_ENOUGH_ERRORS = 1000
_DOMAIN_PERCENTILE = 5
_LOWEST_DOMAIN_LIMIT = 0.2  # unrelated molecules reach this by chance


@dataclass(frozen=True)
class Calibration:
    # Half of the interval, in units of the model's own SD if it has one. NaN without enough rows.
    half_width: float
    domain_limit: float  # a molecule that is less similar to its nearest neighbour is outside


def scale_of(predictions: pd.DataFrame) -> Array:
    if "std" not in predictions:
        return np.ones(len(predictions))
    return np.asarray(predictions["std"].clip(lower=1e-9))


def conformal_half_width(errors: Array) -> float:
    from mapie.regression import SplitConformalRegressor
    from sklearn.dummy import DummyRegressor

    # To MAPIE the errors are the labels of a model that always says 0.
    nothing = np.zeros((len(errors), 1))
    zero = DummyRegressor(strategy="constant", constant=0.0).fit(nothing, errors)
    conformal = SplitConformalRegressor(zero, confidence_level=CONFIDENCE, prefit=True)
    _, bounds = conformal.conformalize(nothing, errors).predict_interval(nothing[:1])
    return float(bounds[0, 1, 0])


def _calibrate(run: FittedRun, X: Features, y: Array, seed: int) -> Calibration:
    compounds = pd.factorize(loose_keys(X.rows["smiles"]))[0]
    if len(set(compounds)) < FEWEST_ROWS:
        return Calibration(np.nan, _LOWEST_DOMAIN_LIMIT)
    fingerprints = packed_fingerprints(X.rows["smiles"])
    errors: list[float] = []
    similarities: list[float] = []
    for seen, unseen in folds(compounds, _FOLDS, seed):
        model = learner.fit(run.new_model(), X[seen], y[seen], seed)
        predicted = learner.predict(model, X[unseen])
        del model  # two large fits need not be in memory at once
        errors.extend((y[unseen] - predicted["prediction"]) / scale_of(predicted))
        similarities.extend(nearest(fingerprints[unseen], fingerprints[seen])[0])
        if len(errors) >= _ENOUGH_ERRORS:
            break
    limit = max(float(np.percentile(similarities, _DOMAIN_PERCENTILE)), _LOWEST_DOMAIN_LIMIT)
    return Calibration(conformal_half_width(np.array(errors)), limit)


def calibration_of(run: FittedRun) -> Calibration:
    """Worked out once for each fit, in a worker."""

    def compute() -> Calibration:
        log.info("Calibrating the intervals on training rows. This is done once for each fit.")
        # Not `training_data`, which is empty for a model that learns nothing.
        X, _ = run.featurize(run.fit.train.inputs)
        y = run.fit.train.rows.loc[X.rows.index, "value"].to_numpy(float)
        return workers.call(_calibrate, run, X, y, run.fit.plan.seed)

    code = provenance.fingerprint(__name__).key
    return cache.remember(f"calibrations/{run.key}-{code}", compute)
