"""DeepChem's DAG network (Lusci et al. 2013), with its weights and without its padding.

DeepChem runs `max_atoms` rounds for every batch. Each copies a table of `batch_size` x `max_atoms`
x `max_atoms` vectors, and pads every node's input to `max_atoms` of them. Here each distinct
subtree is computed once, together with all others of its size, so that nothing is padded.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from bench.features import Array, Features

from ..deep import keras, require, tf
from ..featurizers.graph import ATOM_FEATURES, MAX_DEGREE, Graph
from .graph_network import (
    GraphModel,
    graphs_of,
    join_indices,
    owners,
    sizes_of,
    stack_atoms,
)
from .neural import Batch
from .settings import Count
from .subtrees import Subtrees, find_subtrees

deepchem_layers = require("deepchem.models.layers")


class DAGNetwork(keras.layers.Layer):
    def __init__(self, max_atoms: int, width: int, hidden: int) -> None:
        super().__init__()
        self.width = width
        self.node = deepchem_layers.DAGLayer(width, ATOM_FEATURES, max_atoms, [hidden])
        self.node.build(None)
        self.gather = deepchem_layers.DAGGather(width, width, max_atoms, [hidden])
        self.readout = keras.layers.Dense(1)

    def call(self, batch: Any, training: bool = False) -> Any:
        atoms, rounds, descendants, roots, molecule = batch
        (first, second), (first_bias, second_bias) = self.node.W_list, self.node.b_list
        atom_weights, slot_weights = first[:ATOM_FEATURES], first[ATOM_FEATURES:]
        second, first_bias, second_bias = map(tf.identity, (second, first_bias, second_bias))

        def compute_round(number: Any, vectors: Any) -> tuple[Any, Any]:
            start, count, offset, slots = tf.unstack(rounds[number], 4)
            below = tf.gather(vectors, descendants[offset : offset + count * slots])
            columns = slots * self.width
            used, _ = tf.split(slot_weights, [columns, -1])  # a slice has a slower gradient
            hidden = tf.reshape(below, [count, columns]) @ used
            hidden += tf.stop_gradient(atoms[start : start + count]) @ atom_weights
            hidden = tf.nn.relu(tf.nn.bias_add(hidden, first_bias))
            computed = tf.nn.relu(tf.nn.bias_add(hidden @ second, second_bias))
            return number + 1, tf.concat([vectors, computed], 0)

        _, vectors = tf.while_loop(
            lambda number, _: number < tf.shape(rounds)[0],
            compute_round,
            (0, tf.zeros([0, self.width])),
            (tf.TensorShape([]), tf.TensorShape([None, self.width])),
        )
        return self.readout(self.gather([tf.gather(vectors, roots), molecule]))[:, 0]


@dataclass(kw_only=True, eq=False, repr=False)
class DAG(GraphModel):
    """`max_atoms` sizes the weights, and is raised to hold the largest training molecule.

    In a still larger molecule, a node's farthest descendants have no weights of their own. They
    count through the nearer ones, as they would in a larger network whose further weights are 0.
    """

    max_atoms: Count = 50
    n_graph_feat: Count = 30
    n_hidden: Count = 100

    def fit(self, X: Features, y: Array) -> Self:
        margin = np.ptp(y) / 2
        self.bounds_ = float(np.min(y) - margin), float(np.max(y) + margin)
        return super().fit(X, y)

    def predict(self, X: Features) -> Array:
        # The recursion has no bounded step, and grows exponentially along a very long chain.
        return np.clip(super().predict(X), *self.bounds_)

    def adapt(self, X: Features) -> None:
        self.max_atoms_ = max(self.max_atoms, int(sizes_of(graphs_of(X)).max()), MAX_DEGREE + 1)

    def new_network(self) -> DAGNetwork:
        return DAGNetwork(self.max_atoms_, self.n_graph_feat, self.n_hidden)

    def encode_graph(self, graph: Graph) -> Subtrees:
        return find_subtrees(graph, self.max_atoms_ - 1)

    def collate(self, items: Array) -> Batch:
        """Subtrees sorted by size. A round is one size: its first, count, offset and slots."""
        per_molecule = sizes_of(items)
        sizes = np.concatenate([trees.sizes for trees in items])
        slots = np.minimum(sizes, self.max_atoms_ - 1)
        order = np.argsort(sizes, kind="stable")
        place = np.argsort(order).astype(np.int32)
        descendants = join_indices([trees.descendants for trees in items], per_molecule)
        offsets = np.cumsum(slots[order]) - slots[order]
        moves = (np.cumsum(slots) - slots)[order] - offsets
        descendants = descendants[np.arange(len(descendants)) + np.repeat(moves, slots[order])]
        _, starts, counts = np.unique(sizes[order], return_index=True, return_counts=True)
        rounds = np.stack([starts, counts, offsets[starts], slots[order][starts]], axis=1)
        roots = [trees.roots for trees in items]
        return (
            stack_atoms(items)[order],
            rounds.astype(np.int32),
            place[descendants],
            place[join_indices(roots, per_molecule)],
            owners(np.array([len(own) for own in roots])),
        )
