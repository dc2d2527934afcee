"""DeepChem's Weave network (Kearnes et al. 2016), which learns features of atoms and of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.features import Array

from ..deep import keras, require, tf
from ..featurizers.graph import ATOM_FEATURES, Graph
from .atom_pairs import PAIR_FEATURES, AtomPairs, find_pairs, pair_features, pair_kinds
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

_GRAPH_FEATURES = 128
# The bins of the fuzzy histogram, from Kearnes et al.
_BIN_MEANS = (-1.645, -1.08, -0.739, -0.468, -0.228, 0.0, 0.228, 0.468, 0.739, 1.08, 1.645)
_BIN_WIDTHS = (0.283, 0.17, 0.134, 0.118, 0.114, 0.114, 0.114, 0.118, 0.134, 0.17, 0.283)


def fuzzy_histograms(values: Any, molecule: Any) -> Any:
    """What DeepChem's WeaveGather computes, which there is 0/0 for a value beyond about 5.5."""
    means, widths = (tf.constant(bins)[:, None] for bins in (_BIN_MEANS, _BIN_WIDTHS))
    exponents = tf.math.squared_difference(values[:, None], means) * (-0.5 / widths**2)
    heights = tf.exp(exponents - tf.stop_gradient(tf.reduce_max(exponents, 1, keepdims=True)))
    memberships = heights * (1 / tf.reduce_sum(heights, 1, keepdims=True))
    histograms = tf.transpose(tf.math.segment_sum(memberships, molecule), [0, 2, 1])
    return tf.reshape(histograms, [-1, values.shape[1] * len(_BIN_MEANS)])


def _small_normal(stddev: float) -> Any:
    """A Keras initializer that is used twice gives the same numbers twice, so make one for each."""
    return lambda shape, dtype: keras.initializers.TruncatedNormal(stddev=stddev)(shape, dtype)


class WeaveByKind(deepchem_layers.WeaveLayer):  # type: ignore[name-defined]
    """DeepChem's layer, computed once for each kind of pair rather than for each pair.

    That is exact while a pair's features depend on the input alone, which holds for two layers.
    """

    def call(self, inputs: Any) -> tuple[Any, Any]:
        atoms, pairs, ends, counts, first_atom, kind = inputs

        def dense(name: str, values: Any, weights: Any = None) -> Any:
            kernel, bias = getattr(self, f"W_{name}"), getattr(self, f"b_{name}")
            # Keras takes the mask as frequency weights: the statistics are those of all pairs.
            norm = getattr(self, f"{name}_bn")
            return tf.nn.relu(norm(tf.nn.bias_add(values @ kernel, bias), mask=weights))

        from_pairs = tf.sparse.segment_sum(dense("PA", pairs, counts), kind, first_atom)
        new_atoms = dense("A", tf.concat([dense("AA", atoms), from_pairs], 1))
        if not self.update_pair:
            return new_atoms, pairs
        left, right = tf.gather(atoms, ends[:, 0]), tf.gather(atoms, ends[:, 1])
        from_atoms = dense("AP", tf.concat([left, right], 1), counts)
        from_atoms += dense("AP", tf.concat([right, left], 1), counts)
        return new_atoms, dense("P", tf.concat([from_atoms, dense("PP", pairs, counts)], 1), counts)


class WeaveNetwork(keras.layers.Layer):
    def __init__(self, hidden: int, dense_widths: Sequence[int], dropout: float) -> None:
        super().__init__()
        # DeepChem renormalises batches, which starts slowly. The two differ only in training.
        norm = {"momentum": NORM_MOMENTUM}
        self.weaves = [
            WeaveByKind(
                n_atom_output_feat=width,
                n_pair_output_feat=PAIR_FEATURES,
                update_pair=pairs_are_read,
                init=_small_normal(0.03),
                batch_normalize_kwargs=norm,
            )
            for width, pairs_are_read in ((ATOM_FEATURES, True), (hidden, False))
        ]
        self.final_convolution = keras.layers.Dense(_GRAPH_FEATURES, activation="tanh")
        self.final_norm = keras.layers.BatchNormalization(**norm)
        self.head = []
        for width in dense_widths:
            self.head += [
                keras.layers.Dense(width, kernel_initializer=_small_normal(0.01)),
                keras.layers.Dropout(dropout),
                keras.layers.BatchNormalization(**norm),
                keras.layers.ReLU(),
            ]
        self.head.append(keras.layers.Dense(1))

    def call(self, batch: Any) -> Any:
        molecule, atoms, pairs, *layout = batch
        for weave in self.weaves:
            atoms, pairs = weave([atoms, pairs, *layout])
        values = fuzzy_histograms(self.final_norm(self.final_convolution(atoms)), molecule)
        for layer in self.head:
            values = layer(values)
        return values[:, 0]


@dataclass(kw_only=True, eq=False, repr=False)
class Weave(GraphModel):
    n_hidden: Count = 50
    fully_connected_layer_sizes: Widths = (2000, 100)
    dropout: Fraction = 0.25

    def new_network(self) -> WeaveNetwork:
        return WeaveNetwork(self.n_hidden, self.fully_connected_layer_sizes, self.dropout)

    def encode_graph(self, graph: Graph) -> AtomPairs:
        return find_pairs(graph)

    def collate(self, items: Array) -> Batch:
        sizes, atoms = sizes_of(items), stack_atoms(items)
        ends = join_indices([pairs.ends for pairs in items], sizes)
        codes = np.concatenate([pairs.codes for pairs in items])
        examples, kind, counts = pair_kinds(atoms, ends, codes)
        return (
            owners(sizes),
            atoms,
            pair_features(codes[examples]),
            ends[examples],
            counts.astype(np.float32),
            ends[:, 0],
            kind.astype(np.int32),
        )
