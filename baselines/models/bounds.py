"""Labels that are bounds. A prediction on the right side of one has no error."""

import numpy as np

from bench.dataset import RELATION
from bench.features import Array, Features


def limits(X: Features, y: Array) -> Array:
    """For each row, the lowest and the highest value that agree with its label."""
    relation = np.asarray(X.rows.get(RELATION, "="))
    return np.stack(
        [np.where(relation == "<", -np.inf, y), np.where(relation == ">", np.inf, y)], 1
    )


def errors(predictions: Array, limits: Array) -> Array:
    """How far each prediction is above (or, if negative, below) its limits."""
    return np.asarray(predictions - np.clip(predictions, *limits.T))
