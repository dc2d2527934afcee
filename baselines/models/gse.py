"""The general solubility equation (Jain and Yalkowsky 2001), with Crippen's logP."""

from typing import Self

import numpy as np

from bench.contracts import Model
from bench.features import Array, Features

_ROOM_TEMPERATURE = 298.15


class GeneralSolubilityEquation(Model):
    learns = False
    caveat = "uses the supplied melting point"

    def fit(self, X: Features, y: Array) -> Self:
        return self

    def predict(self, X: Features) -> Array:
        terms = dict(zip(X.columns, X.matrix().astype(float).T, strict=True))
        # A liquid has no crystal to break up.
        crystal = np.maximum(terms["supplied:melting_point"] - _ROOM_TEMPERATURE, 0)
        log_s: Array = 0.5 - 0.01 * crystal - terms["esol:logp"]
        return log_s
