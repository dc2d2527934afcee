"""A last layer for the network, as plain arrays. It holds no training molecule or label."""

from dataclasses import dataclass

import numpy as np

from bench.features import Array

from .heads import HEADS, PUBLISHED

PROPERTIES = [*HEADS, *PUBLISHED]  # the featurizer's first columns; the embedding follows
_ROWS_AT_ONCE = 200  # few enough for the processor's cache
# Beyond these, a pKa changes nothing at any pH of interest, and the network may say anything.
_PKA_RANGES = {"acid_pka": (2, 10), "base_pka": (4, 11)}


def divided(features: Array) -> tuple[Array, Array]:
    """The predicted properties, and the embedding."""
    properties, embedding = np.split(features.astype(float), [len(PROPERTIES)], axis=1)
    for name, (low, high) in _PKA_RANGES.items():
        column = properties[:, PROPERTIES.index(name)]
        column.clip(low, high, out=column)
    return properties, embedding


def nearness(embedding: Array, centres: Array, reach: float) -> Array:
    """A Matérn kernel: 1 at a centre, and falling to 0 over a few times `reach`."""
    squared = (embedding**2).sum(1)[:, None] + (centres**2).sum(1) - 2 * embedding @ centres.T
    distance = np.sqrt(squared.clip(min=0)) / reach
    return np.asarray((1 + distance) * np.exp(-distance))


@dataclass(frozen=True)
class Start:
    """A mix of heads, and how large its errors are along its range: small at an assay's ceiling."""

    intercept: float
    weights: Array  # of the properties
    knots: Array
    sizes: Array

    def __call__(self, properties: Array) -> tuple[Array, Array]:
        values = self.intercept + properties @ self.weights
        return values, np.interp(values, self.knots, self.sizes)


@dataclass(frozen=True)
class Layer:
    """Corrects a start: linearly in the properties and the embedding, and about some centres."""

    start: Start
    intercept: float
    of_properties: Array
    of_embedding: Array
    of_centres: Array
    centres: Array
    reach: float

    def __call__(self, features: Array) -> Array:
        properties, embedding = divided(features)
        centres = self.centres.astype(float)
        parts = np.array_split(embedding, 1 + len(embedding) // _ROWS_AT_ONCE)
        local = np.hstack([nearness(part, centres, self.reach) @ self.of_centres for part in parts])
        linear = properties @ self.of_properties + embedding @ self.of_embedding
        begun, size = self.start(properties)
        return np.asarray(begun + size * (self.intercept + linear + local))
