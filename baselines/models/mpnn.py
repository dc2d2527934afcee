"""A network that passes messages along directed bonds, after Yang et al. 2019."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.features import Array, Features

from ..deep import keras, tf
from .graph_network import GraphModel, graphs_of, join_indices, owners, sizes_of, stack_atoms
from .neural import Batch
from .scaling import BoundedScaler
from .settings import Count, Fraction

_USUAL_ATOMS = 20  # brings the sum over atoms to the scale of their mean
_MAX_DEVIATIONS = 5.0


class MessagePassing(keras.layers.Layer):
    def __init__(self, width: int, depth: int, dropout: float) -> None:
        super().__init__()
        self.depth = depth
        self.from_atom = keras.layers.Dense(width)
        self.from_bond = keras.layers.Dense(width, use_bias=False)
        self.update = keras.layers.Dense(width, use_bias=False)
        self.to_atom = keras.layers.Dense(width, activation="relu")
        self.hidden = [keras.layers.Dense(2 * width, activation="relu") for _ in range(2)]
        self.dropout = keras.layers.Dropout(dropout)
        self.readout = keras.layers.Dense(1)

    def call(self, batch: Any, training: bool = False) -> Any:
        atoms, molecule_of_atom, ends, bonds, descriptors = batch
        # Messages have the shape (bond, direction, width), so the opposite one is a flip away.
        receivers = tf.reverse(ends, [1])

        def received(messages: Any) -> Any:
            return tf.math.unsorted_segment_sum(messages, receivers, tf.shape(atoms)[0])

        first = tf.gather(self.from_atom(atoms), ends) + self.from_bond(bonds)[:, None]
        messages = tf.nn.relu(first)
        for _ in range(self.depth - 1):
            updated = self.update(messages)
            from_others = tf.gather(received(updated), ends) - tf.reverse(updated, [1])
            messages = tf.nn.relu(first + from_others)
        states = self.to_atom(tf.concat([atoms, received(messages)], 1))
        values = tf.math.unsorted_segment_sum(states, molecule_of_atom, tf.shape(descriptors)[0])
        values = tf.concat([values / _USUAL_ATOMS, descriptors], 1)
        for layer in self.hidden:
            values = self.dropout(layer(values), training=training)
        return self.readout(values)[:, 0]


@dataclass(kw_only=True, eq=False, repr=False)
class MPNN(GraphModel):
    """Any tables of descriptors join the molecule's learned vector."""

    accepts = frozenset({"graph", "table"})

    width: Count = 128
    depth: Count = 3
    dropout: Fraction = 0.1

    def adapt(self, X: Features) -> None:
        tables = X.of_kind("table")
        self.scaler_ = BoundedScaler(tables, _MAX_DEVIATIONS) if tables.blocks else None

    def new_network(self) -> MessagePassing:
        return MessagePassing(self.width, self.depth, self.dropout)

    def encode(self, X: Features) -> Array:
        tables = X.of_kind("table")
        descriptors = self.scaler_(tables) if self.scaler_ else tables.matrix()
        return np.fromiter(zip(graphs_of(X), descriptors, strict=True), object, len(X))

    def collate(self, items: Array) -> Batch:
        graphs, descriptors = zip(*items, strict=True)
        sizes = sizes_of(graphs)
        return (
            stack_atoms(graphs),
            owners(sizes),
            join_indices([graph.bonds for graph in graphs], sizes),
            np.concatenate([graph.bond_features for graph in graphs], dtype=np.float32),
            np.array(descriptors),
        )
