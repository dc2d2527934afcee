"""Growing a random forest's trees, by scikit-learn's rules and with its random numbers.

scikit-learn sorts each drawn column afresh in each node, one value at a time. Here a column is
ranked once, and sixteen are then sorted together. Labels are summed as whole numbers, so equally
good splits tie exactly and the first drawn wins. In scikit-learn rounding error picks among them.
On labels that it too can sum exactly, such as multiples of 1/1024, the trees are the same, unless
three values of a column each lie within 1e-7 of the next: here they are one value in every node.
"""

import math

import numpy as np

from bench.features import Array

from ..trees import Trees
from .loops import LANES, Limits, Ranked, Room, Tree, grow_tree

_SAME_VALUE = np.float32(1e-7)  # scikit-learn's FEATURE_THRESHOLD
_COLUMNS_AT_ONCE = 64


def _ranks(table: Array, kind: type) -> Array:
    """Each value's place among the distinct values of its column."""
    ranks: Array = np.empty(table.shape, kind)
    for start in range(0, table.shape[1], _COLUMNS_AT_ONCE):
        columns = np.ascontiguousarray(table[:, start : start + _COLUMNS_AT_ONCE].T)
        order = np.argsort(columns)
        rising = np.take_along_axis(columns, order, 1)
        places: Array = np.zeros(columns.shape, kind)
        steps = np.cumsum(rising[:, 1:] > rising[:, :-1] + _SAME_VALUE, axis=1)
        np.put_along_axis(places, order[:, 1:], steps, 1)
        ranks[:, start : start + _COLUMNS_AT_ONCE] = places.T
    return ranks


class Grower:
    def __init__(self, table: Array, y: Array, tried: int, least_leaf: int, depth: int) -> None:
        self.table, self.y = np.ascontiguousarray(table, np.float32), y
        self.limits = Limits(tried, least_leaf, depth)
        bits = len(y).bit_length()
        # A sort key is a rank and a row's place. A load is a weighted label and its weight.
        self.key: type = np.uint32 if bits <= 16 else np.uint64
        ranks = _ranks(self.table, np.uint16 if bits <= 16 else np.uint32)
        self.ranked = Ranked(ranks, ranks.max(axis=0).astype(np.int64) + 1, bits)
        label_bits = min(53 - bits, 62 - 2 * bits)
        scaled = np.ldexp(y, label_bits - math.frexp(np.abs(y).max())[1])
        self.labels = np.rint(scaled).astype(np.int64)

    def __call__(self, seeds: Array) -> list[tuple[Trees, Array]]:
        """For each seed a tree on a resample of the rows, and each column's share of its gain."""
        rows = len(self.y)
        room = Room.sized(rows, -(-self.limits.tried // LANES), self.key)
        random, grown = np.random.RandomState(), []
        for seed in seeds:
            random.seed(seed)
            weights = np.bincount(random.randint(0, rows, rows), minlength=rows)
            random.seed(seed)
            state = random.randint(0, np.iinfo(np.int32).max) or 1
            tree = Tree.seeded(weights, self.ranked.ranks)
            size = grow_tree(
                self.table,
                self.ranked,
                self.y,
                self.labels,
                weights,
                self.limits,
                state,
                room,
                tree,
            )
            nodes = (tree.columns, tree.thresholds, tree.right, tree.values)
            shares = tree.gains / (tree.gains.sum() or 1)
            grown.append((Trees.single(*(each[:size].copy() for each in nodes)), shares))
        return grown
