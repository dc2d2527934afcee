"""What the three graph networks share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bench.errors import Unsuitable
from bench.features import Array, Features

from ..featurizers.graph import Graph
from .neural import NeuralModel

# Keras's 0.99 leaves the stored batch statistics many epochs behind on a small training set.
NORM_MOMENTUM = 0.9
_ATOM_PAIRS_IN_BATCH = 100_000


class GraphModel(NeuralModel):
    accepts = frozenset({"graph"})

    def encode_graph(self, graph: Graph) -> Any:
        return graph

    def encode(self, X: Features) -> Array:
        return np.fromiter(map(self.encode_graph, graphs_of(X)), object, len(X))

    def shares_of_batch(self, X: Features) -> Array:
        return np.asarray(np.maximum(sizes_of(graphs_of(X)) ** 2, 100) / _ATOM_PAIRS_IN_BATCH)


def graphs_of(X: Features) -> Array:
    if not (blocks := X.of_kind("graph").blocks):
        raise Unsuitable("This network needs `graph` among its featurizers")
    return blocks[0].values


def sizes_of(graphs: Sequence[Any] | Array) -> Array:
    return np.array([len(graph.atoms) for graph in graphs], np.int32)


def owners(sizes: Array) -> Array:
    """For things laid end to end, so many for each molecule: the molecule of each."""
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def join_indices(indices: Sequence[Array], sizes: Array) -> Array:
    """Each molecule's indices into its own `sizes` things, as indices into all laid end to end."""
    starts = np.cumsum(sizes) - sizes
    shifted = [own + start for own, start in zip(indices, starts, strict=True)]
    return np.concatenate(shifted, dtype=np.int32)


def stack_atoms(graphs: Sequence[Any] | Array) -> Array:
    return np.concatenate([graph.atoms for graph in graphs], dtype=np.float32)
