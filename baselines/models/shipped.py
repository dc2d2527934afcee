"""The models of `bench predict solubility` and `melting_point`, as entries of the board."""

from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from bench.contracts import Model, Pretrained, Pretraining
from bench.errors import Unsuitable
from bench.features import Array, Features
from bench.prediction import archive
from bench.prediction.model import SavedModel

from ..pretrained.shipped import BUFFERED

# Named in full, so that their content is part of a run's identity.
FILES = {
    "solubility": Path(__file__).parent / "../pretrained/solubility.qspr",
    "melting_point": Path(__file__).parent / "../pretrained/melting_point.qspr",
}


@cache
def _loaded(name: str) -> SavedModel:
    return archive.read(FILES[name], False)


class Shipped(Model, Pretrained):
    """Learns nothing. A `quantity` at some pH, or a kinetic one, gets the value at pH 7.4."""

    learns = False

    def __init__(self, shipped: str, quantity: str, unit: str) -> None:
        self.shipped = shipped
        self.quantity = quantity
        self.unit = unit

    def pretraining(self, property: str) -> Pretraining:
        name = f"The shipped {self.shipped.replace('_', ' ')} model's own training rows"
        return Pretraining(name, frozenset(_loaded(self.shipped).domain.keys))

    def fit(self, X: Features, y: Array) -> Self:
        if (unit := _loaded(self.shipped).about.task.unit) != self.unit:
            raise Unsuitable(f"This model predicts {unit}, and the task is in {self.unit}")
        return self

    def predict(self, X: Features) -> Array:
        estimator = _loaded(self.shipped).fitted().estimator
        prediction = np.asarray(estimator.predict(X))
        if self.shipped == "solubility" and any(w in self.quantity for w in ("pH", "kinetic")):
            return np.asarray(estimator.extra_columns(X, prediction)[BUFFERED])
        return prediction
