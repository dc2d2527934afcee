"""Fitting the shipped models' last layers and intervals, on rows of no test set."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import GammaRegressor

from bench import catalog, featurizing
from bench.chem.identity import is_seen
from bench.chem.similarity import nearest, packed_fingerprints
from bench.dataset import SEEN, TaskInfo
from bench.features import Array, Features
from bench.prediction.calibration import calibrate
from bench.prediction.model import SavedModel
from bench.tasks import melting_point
from bench.tasks.pretraining import EXCLUDED_TASKS, holds_test_compound

from ..models.multitask import Multitask
from .inference import shipped_weights
from .layer import PROPERTIES
from .shipped import BUFFERED, Estimator, SolubilityEstimator, buffered, difficulty_terms

_FOLDS = 10
_DESCRIPTION = (
    "prediction, lower and upper: intrinsic solubility, which is that of the neutral form, with "
    f"its 90% interval. {BUFFERED}, {BUFFERED}_lower and {BUFFERED}_upper: the same in a buffer "
    "at pH 7.4, where acids and bases ionise. A salt is read as its neutral parent."
)


def _featurizers(property: str) -> catalog.Config:
    model = catalog.composed([f"model=shipped_{property}"]).resolved()["model"]
    return {name: catalog.without_about(block) for name, block in model["features"].items()}


def _training(rows: pd.DataFrame, property: str) -> tuple[Features, Array]:
    for task in EXCLUDED_TASKS:
        if catalog.data_config(task)[0]["property"] == property:
            rows = rows[~holds_test_compound(rows, task)]
    seen = is_seen(rows["smiles"], shipped_weights().keys(property))
    inputs = rows.filter(["smiles", "source", "trusted"]).assign(**{SEEN: seen})
    X, _ = featurizing.featurize(_featurizers(property), inputs)
    return X, rows.loc[X.rows.index, "value"].to_numpy(float)


def _training_set(name: str) -> pd.DataFrame:
    rows: pd.DataFrame = catalog.build(catalog.data_config(None, name)[1]["rows"])
    return rows


def _calibration(
    X: Features, y: Array, held: Array, predictions: Array, training: pd.Series
) -> tuple[Array, pd.DataFrame]:
    """The coefficients of a typical error, and the held-out rows as `calibrate` takes them."""
    terms = difficulty_terms(X[held].blocks[0].values)
    sizes = np.abs(predictions - y[held]).clip(min=1e-6)
    line = GammaRegressor(alpha=1e-3).fit(terms[:, 1:], sizes)
    fingerprints, similarity = packed_fingerprints(training), np.empty(len(held))
    places = training.index.get_indexer(X.rows.index[held])
    for part in np.array_split(np.arange(len(held)), _FOLDS):
        others = np.delete(fingerprints, places[part], axis=0)
        similarity[part], _ = nearest(fingerprints[places[part]], others)
    columns = {"measured": y[held], "prediction": predictions, "similarity": similarity}
    difficulty = np.append(line.intercept_, line.coef_)
    return difficulty, pd.DataFrame(columns | {"std": np.exp(terms @ difficulty)})


def _saved(estimator: Estimator, task: str, **more: Any) -> SavedModel:
    info = TaskInfo.model_validate(catalog.data_config(task)[0])
    name, title = info.property, info.quantity.capitalize()
    plain = info.model_dump(include={"property", "quantity", "unit", "metric", "tolerance"})
    return SavedModel.of(
        estimator,
        name=name,
        task=TaskInfo(name=name, title=title, **plain),
        featurizers=_featurizers(name),
        **more,
    )


def _intrinsic_errors(X: Features, y: Array) -> tuple[Array, Array]:
    """Held-out predictions where the label is intrinsic: trusted, or of a neutral compound."""
    table = pd.DataFrame(X.blocks[0].values[:, : len(PROPERTIES)], X.rows.index, PROPERTIES)
    neutral = (table["acid_pka"] > 9) & (table["base_pka"] < 5)
    held = np.flatnonzero(~X.rows[SEEN] & (X.rows["trusted"] | neutral))
    predictions = np.empty(len(held))
    for fold in range(_FOLDS):
        kept = np.delete(np.arange(len(y)), held[fold::_FOLDS])
        predictions[fold::_FOLDS] = Multitask().fit(X[kept], y[kept]).predict(X[held[fold::_FOLDS]])
    return held, predictions


def solubility() -> SavedModel:
    X, y = _training(_training_set("d2999"), "solubility")
    assayed, measured = _training(_training_set("az"), "solubility")
    intrinsic, assay = Multitask().fit(X, y), Multitask().fit(assayed, measured)
    training = pd.concat([X.rows["smiles"], assayed.rows["smiles"]])
    difficulty, held_out = _calibration(X, y, *_intrinsic_errors(X, y), training)
    held, values = assay.out_of_fold_
    values = buffered(intrinsic.predict(assayed[held]), values, assayed[held].blocks[0].values)
    at_ph = pd.DataFrame({"measured": measured[held], "prediction": values, "similarity": 1.0})
    half_width = calibrate(at_ph).flat_half_width
    estimator = SolubilityEstimator(intrinsic.layer_, difficulty, assay.layer_, half_width)
    return _saved(
        estimator,
        "solubility_tight",
        training=training,
        held_out=held_out,
        description=_DESCRIPTION,
    )


def melting() -> SavedModel:
    X, y = _training(melting_point.load_all(), "melting_point")
    model, training = Multitask(metric="mae").fit(X, y), X.rows["smiles"]
    difficulty, held_out = _calibration(X, y, *model.out_of_fold_, training)
    estimator = Estimator(model.layer_, difficulty)
    return _saved(estimator, "melting_point", training=training, held_out=held_out)


def ship(folder: Path) -> None:
    """Write both models, on the weights that are installed."""
    for model in (solubility(), melting()):
        model.save(folder / f"{model.about.name}.qspr")
