"""DeepChem's GraphConv network (after Duvenaud et al. 2015). MOLAN's GCN is a wider one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.features import Array, Features

from ..deep import keras, require, tf
from ..featurizers.graph import MAX_DEGREE
from .graph_network import (
    NORM_MOMENTUM,
    GraphModel,
    join_indices,
    owners,
    sizes_of,
    stack_atoms,
)
from .neural import Batch
from .settings import Count, Fraction, Widths

deepchem_layers = require("deepchem.models.layers")

# The atoms' vectors are summed and passed through tanh. At DeepChem's starting scale of 1 that
# saturates, and the network is slow to learn anything that grows with a molecule's size.
_FIRST_SCALE_OF_ATOMS = 0.03


class GraphConvNetwork(keras.layers.Layer):
    def __init__(self, widths: Sequence[int], dense_width: int, dropout: float) -> None:
        super().__init__()
        self.convolutions = [deepchem_layers.GraphConv(w, activation_fn=tf.nn.relu) for w in widths]
        self.norms = [
            keras.layers.BatchNormalization(
                momentum=NORM_MOMENTUM, gamma_initializer=keras.initializers.Constant(scale)
            )
            for scale in [*(1.0 for _ in widths), _FIRST_SCALE_OF_ATOMS]
        ]
        self.dropout = keras.layers.Dropout(dropout)
        self.pool = deepchem_layers.GraphPool()
        self.dense = keras.layers.Dense(dense_width, activation="relu")
        self.readout = keras.layers.Dense(1)

    def call(self, batch: Any, training: bool = False) -> Any:
        return self.stages(batch, training)[-1]

    def stages(self, batch: Any, training: bool = False) -> tuple[Any, Any, Any]:
        """The last convolution's activations, the molecules' embeddings, and the outputs."""
        atoms, _, degree_slices, molecule, *neighbours = batch
        degree_slices = tf.ensure_shape(degree_slices, [MAX_DEGREE + 1, 2])
        layout = [degree_slices, molecule, *neighbours]
        for convolution, norm in zip(self.convolutions, self.norms, strict=False):
            activations = convolution([atoms, *layout])
            atoms = self.pool([self.regularize(norm, activations, training), *layout])
        atoms = self.regularize(self.norms[-1], self.dense(atoms), training)
        count = tf.reduce_max(molecule) + 1
        pooled = [
            tf.math.unsorted_segment_sum(atoms, molecule, count),
            tf.math.unsorted_segment_max(atoms, molecule, count),
        ]
        embedding = tf.tanh(tf.concat(pooled, 1))
        return activations, embedding, self.readout(embedding)[:, 0]

    def regularize(self, norm: Any, values: Any, training: bool) -> Any:
        return self.dropout(norm(values, training=training), training=training)


@dataclass(kw_only=True, eq=False, repr=False)
class GraphConv(GraphModel):
    graph_conv_layers: Widths = (64, 64)
    dense_layer_size: Count = 128
    dropout: Fraction = 0.0

    def new_network(self) -> GraphConvNetwork:
        return GraphConvNetwork(self.graph_conv_layers, self.dense_layer_size, self.dropout)

    def collate(self, items: Array) -> Batch:
        """DeepChem's layout: the atoms of all molecules, sorted by their number of neighbours.

        `place` says where each atom went.
        """
        sizes = sizes_of(items)
        bonds = join_indices([graph.bonds for graph in items], sizes)
        degrees = np.bincount(bonds.ravel(), minlength=sizes.sum())
        order = np.argsort(degrees, kind="stable")
        place = np.argsort(order).astype(np.int32)
        ends = place[bonds]
        neighbours = ends[:, ::-1].ravel()[np.argsort(ends.ravel(), kind="stable")]
        counts = np.bincount(degrees, minlength=MAX_DEGREE + 1).astype(np.int32)
        tables = np.split(neighbours, np.cumsum(counts * np.arange(MAX_DEGREE + 1))[:-1])
        return (
            stack_atoms(items)[order],
            place,
            np.stack([np.cumsum(counts, dtype=np.int32) - counts, counts], axis=1),
            owners(sizes)[order],
            *(tables[degree].reshape(-1, degree) for degree in range(1, MAX_DEGREE + 1)),
        )

    def embed(self, X: Features) -> Array:
        """The layer before the last, of which the prediction is a linear function."""
        network = self.fitted_network(X)
        return np.concatenate([network.stages(batch)[1] for batch in self.batches(X)])

    def atom_gradients(self, X: Features) -> list[tuple[Array, Array]]:
        """For each molecule, the last convolution's activations and the prediction's gradient with
        respect to them. Each is (atoms, width), in RDKit's order of the atoms.
        """
        network = self.fitted_network(X)
        molecules: list[tuple[Array, Array]] = []
        for batch in self.batches(X):
            with tf.GradientTape() as tape:
                activations, _, outputs = network.stages(batch)
            gradients = tf.convert_to_tensor(tape.gradient(outputs, activations)) * self.scale_
            _, place, _, molecule, *_ = batch
            ends = np.cumsum(np.bincount(molecule))[:-1]
            parts = (np.split(values.numpy()[place], ends) for values in (activations, gradients))
            molecules += zip(*parts, strict=True)
        return molecules
