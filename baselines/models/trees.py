"""Fitted regression trees as plain arrays, which are quick to store and need no pickle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from bench.features import Array

_WALKS_AT_ONCE = 100_000  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Trees:
    """The nodes of all trees, end to end. A node's left child follows it."""

    roots: Array
    column: Array  # negative at a leaf
    threshold: Array
    right: Array
    value: Array

    @classmethod
    def single(cls, column: Array, threshold: Array, right: Array, value: Array) -> Self:
        return cls(np.zeros(1, int), column, threshold, right, value)

    @classmethod
    def joining(cls, trees: Sequence[Self]) -> Self:
        """From single trees."""
        sizes = [len(tree.column) for tree in trees]
        roots = np.cumsum(sizes) - sizes
        right = np.concatenate([tree.right for tree in trees]) + np.repeat(roots, sizes)
        return cls(
            roots,
            np.concatenate([tree.column for tree in trees], dtype=np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            right.astype(np.min_scalar_type(-sum(sizes))),
            np.concatenate([tree.value for tree in trees]),
        )

    def blocks(self, table: Array) -> list[Array]:
        """`table` in pieces of a size that `votes` and `contributions` take well."""
        return np.array_split(table, 1 + len(table) * len(self.roots) // _WALKS_AT_ONCE)

    def _descend(self, table: Array) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Level by level: the walks not yet at a leaf, the cells they read, and their steps."""
        cells = np.ravel(table)
        walks = np.arange(len(self.roots) * len(table))
        nodes = np.repeat(self.roots, len(table))
        for _ in self.column:  # bounded, so that a damaged file cannot send a walk in circles
            going = np.flatnonzero(self.column[nodes] >= 0)
            if not len(going):
                return
            walks, nodes = walks[going], nodes[going]
            read = walks % len(table) * table.shape[1] + self.column[nodes]
            onward = np.where(cells[read] <= self.threshold[nodes], nodes + 1, self.right[nodes])
            yield walks, read, nodes, onward
            nodes = onward

    def votes(self, table: Array) -> Array:
        """A row for each tree, a column for each row of `table`."""
        leaves = np.repeat(self.roots, len(table))
        for walks, _, _, onward in self._descend(table):
            leaves[walks] = onward
        return np.reshape(self.value[leaves], (len(self.roots), len(table)))

    def contributions(self, table: Array) -> Array:
        """Saabas's: each step's change of the mean is credited to the column that decided it."""
        sums = np.zeros(table.size)
        for _, read, nodes, onward in self._descend(table):
            sums += np.bincount(read, self.value[onward] - self.value[nodes], table.size)
        return sums.reshape(table.shape) / len(self.roots)
