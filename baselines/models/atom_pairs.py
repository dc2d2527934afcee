"""Weave's input: features of every pair of atoms, with pairs that look alike listed once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import floyd_warshall

from bench.features import Array

from ..featurizers.graph import BOND_FEATURES, Graph

_DISTANCES = np.arange(1, 8)
PAIR_FEATURES = BOND_FEATURES + 1 + len(_DISTANCES)
_BITS = 1 << np.arange(PAIR_FEATURES, dtype=np.int16)


class AtomPairs(NamedTuple):
    atoms: Array
    ends: Array  # (pairs, 2): every ordered pair within a fragment, sorted
    codes: Array  # as bits: the bond if any, whether they share a ring, and their distance


def find_pairs(graph: Graph) -> AtomPairs:
    features = np.zeros((graph.size, graph.size, PAIR_FEATURES), bool)
    bonded = np.zeros((graph.size, graph.size))
    for start, end in (graph.bonds.T, graph.bonds.T[::-1]):
        features[start, end, :BOND_FEATURES] = graph.bond_features
        bonded[start, end] = 1
    for ring in graph.rings:
        features[*np.ix_(ring, ring), BOND_FEATURES] = ~np.eye(len(ring), dtype=bool)
    distances = floyd_warshall(bonded)
    features[..., BOND_FEATURES + 1 :] = distances[..., None] == _DISTANCES
    connected = np.isfinite(distances)
    ends = np.argwhere(connected).astype(np.int32)
    return AtomPairs(graph.atoms, ends, features[connected] @ _BITS)


def pair_features(codes: Array) -> Array:
    return np.asarray(codes[:, None] & _BITS > 0, np.float32)


def pair_kinds(atoms: Array, ends: Array, codes: Array) -> tuple[Array, Array, Array]:
    """Pairs are of a kind if they and their atoms have equal features.

    Returns one pair of each kind, the kind of each pair, and the number of pairs of each kind.
    """
    _, atom_kind = np.unique(atoms.view(f"V{atoms.strides[0]}").ravel(), return_inverse=True)
    shape = (len(atoms), len(atoms), 1 << PAIR_FEATURES)
    keys = np.ravel_multi_index((*atom_kind[ends.T], codes), shape)
    return np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]
