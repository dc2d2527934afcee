"""The estimators inside the shipped files. They import no scikit-learn, which is slow to load."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.features import Array, Features

from .layer import PROPERTIES, Layer

BUFFERED = "ph7.4"
_PH = 7.4
_MOST_GAIN = 4.0  # decades; beyond this a salt precipitates
_LEAST_SHARE = 0.5  # of the gain that Henderson and Hasselbalch give
_HIGHEST = 0.5  # log mol/L, which ionising does not exceed


def _column(features: Array, name: str) -> Array:
    return features[:, PROPERTIES.index(name)].astype(float)


def buffered(intrinsic: Array, assay: Array, features: Array) -> Array:
    """The assay's value, held to what ionising can add to the intrinsic one.

    The assay's own layer knows nothing above its range, nor that neutral compounds gain nothing.
    """
    logs = _PH - _column(features, "acid_pka"), _column(features, "base_pka") - _PH
    gain = np.log10(1 + sum(10 ** each.clip(max=_MOST_GAIN) for each in logs))
    gain = np.minimum(gain, (_HIGHEST - intrinsic).clip(min=0) / _LEAST_SHARE)
    value = assay.clip(intrinsic + _LEAST_SHARE * gain, intrinsic + gain)
    return np.asarray(np.minimum(value, np.maximum(intrinsic, _HIGHEST)))


def difficulty_terms(features: Array) -> Array:
    """What the logarithm of a typical error is linear in, within the ranges that were seen."""
    weight = _column(features, "weight").clip(100, 600) / 100
    melting = _column(features, "melting_point").clip(200, 600) / 100
    return np.column_stack(
        [np.ones(len(features)), weight, melting, _column(features, "logp").clip(0, 7)]
    )


@dataclass(frozen=True)
class Estimator:
    layer: Layer
    difficulty: Array  # the coefficients of `difficulty_terms`

    gives_std = True

    def predict(self, X: Features, return_std: bool = False) -> Array | tuple[Array, Array]:
        features = X.blocks[0].values
        values = self.layer(features)
        if not return_std:
            return values
        return values, np.exp(difficulty_terms(features) @ self.difficulty)


@dataclass(frozen=True)
class SolubilityEstimator(Estimator):
    """Predicts intrinsic solubility, and beside it that at pH 7.4."""

    assay: Layer
    half_width: float  # of the interval at pH 7.4

    def extra_columns(self, X: Features, prediction: Array) -> pd.DataFrame:
        features = X.blocks[0].values
        value = buffered(prediction, self.assay(features), features)
        ends = {f"{BUFFERED}_lower": -self.half_width, f"{BUFFERED}_upper": self.half_width}
        return pd.DataFrame({BUFFERED: value} | {name: value + by for name, by in ends.items()})
