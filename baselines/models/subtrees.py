"""The distinct subtrees of a molecule's breadth-first trees, which are all that DAG must compute.

DAG grows one tree from each atom, and computes a vector for every node of every tree. A node's
vector depends only on the subtree below it, and most subtrees recur from one root to the next.
"""

from typing import NamedTuple

import numpy as np

from bench.features import Array

from ..featurizers.graph import Graph


class Subtrees(NamedTuple):
    atoms: Array  # (subtrees, features): the atom at the top of each
    sizes: Array  # how many descendants each has; always more than any of them has
    descendants: Array  # the subtrees below each, nearest first, laid end to end
    roots: Array  # for each atom of the molecule, the whole tree grown from it


def neighbour_lists(graph: Graph) -> list[list[int]]:
    """In canonical order: the trees depend on it, and must not depend on the way of writing."""
    neighbours: list[list[int]] = [[] for _ in range(graph.size)]
    for start, end in graph.bonds.tolist():
        neighbours[start].append(end)
        neighbours[end].append(start)
    return [sorted(atoms, key=graph.ranks.__getitem__) for atoms in neighbours]


def _grow(root: int, neighbours: list[list[int]]) -> list[tuple[int, list[int]]]:
    """Each atom that the root reaches, with its children, in breadth-first order."""
    queue, seen, tree = [root], {root}, []
    for atom in queue:
        children = [other for other in neighbours[atom] if other not in seen]
        seen.update(children)
        queue += children
        tree.append((atom, children))
    return tree


def find_subtrees(graph: Graph, slots: int) -> Subtrees:
    """Only the nearest `slots` descendants are listed: the network has weights for no more."""
    neighbours = neighbour_lists(graph)
    kinds = [features.tobytes() for features in graph.atoms]
    numbers: dict[tuple[bytes, tuple[int, ...]], int] = {}
    tops: list[int] = []
    branches: list[tuple[int, ...]] = []
    sizes: list[int] = []
    roots = []
    for root in range(graph.size):
        subtree_at: dict[int, int] = {}
        for atom, children in reversed(_grow(root, neighbours)):
            below = tuple([subtree_at[child] for child in reversed(children)])  # DeepChem's order
            subtree_at[atom] = numbers.setdefault((kinds[atom], below), len(tops))
            if subtree_at[atom] == len(tops):
                tops.append(atom)
                branches.append(below)
                sizes.append(sum(sizes[branch] + 1 for branch in below))
        roots.append(subtree_at[root])
    descendants = []
    for below in branches:
        queue = list(below)
        for subtree in queue:
            if len(queue) >= slots:
                break
            queue += branches[subtree]
        descendants += queue[:slots]
    return Subtrees(
        graph.atoms[tops], *(np.array(x, np.int32) for x in (sizes, descendants, roots))
    )
