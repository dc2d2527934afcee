"""Information content: the entropy of the classes into which atoms fall by their surroundings."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from math import log2

import numpy as np

from .skeleton import Skeleton, Values

_ORDERS = 5
Neighbours = list[list[tuple[int, int]]]  # for each atom: a neighbour, and a code for that step


def _surroundings(root: int, label: int, neighbours: Neighbours) -> Iterator[tuple[int, ...]]:
    """For each radius, the trails from `root` to the leaves of Mordred's search tree.

    An atom counts as seen only once the search has left it, so a ring may give it two trails.
    """
    seen, ended, frontier = set(), [], [(root, label)]
    for _ in range(_ORDERS):
        reached: list[tuple[int, int]] = []
        for atom, trail in frontier:
            seen.add(atom)
            before = len(reached)
            for other, step in neighbours[atom]:
                if other not in seen:
                    reached.append((other, trail << 24 | step))
            if len(reached) == before:
                ended.append(trail)
        frontier = reached
        yield tuple(sorted(ended + [trail for _, trail in frontier]))


def information_content(kekulized: Skeleton) -> Values:
    """`kekulized` has its hydrogens."""
    size, elements = kekulized.size, kekulized.elements.tolist()
    labels = (kekulized.degrees << 7 | kekulized.elements).tolist()
    neighbours: Neighbours = [[] for _ in range(size)]
    for (first, second), bond_type in zip(kekulized.pairs, kekulized.bond_types, strict=True):
        kind = int(bond_type) << 18
        neighbours[first].append((second, kind | labels[second]))
        neighbours[second].append((first, kind | labels[first]))
    by_atom = (_surroundings(atom, label, neighbours) for atom, label in enumerate(labels))
    by_order: list[Sequence[Hashable]] = [elements, *zip(*by_atom, strict=True)]
    masses = kekulized.masses
    atom_bits, bond_bits = np.log2(size), np.log2(kekulized.orders.sum() or np.nan)
    values: Values = {}
    for order, classes in enumerate(by_order):
        last_atom = {code: atom for atom, code in enumerate(classes)}
        entropy = by_mass = by_number = 0.0
        for code, count in Counter(classes).items():
            term = -count / size * log2(count / size)
            entropy += term
            by_mass += term * masses[last_atom[code]]
            by_number += term * count * elements[last_atom[code]]
        values |= {
            f"IC{order}": entropy,
            f"TIC{order}": entropy * size,
            f"SIC{order}": entropy / atom_bits,
            f"BIC{order}": entropy / bond_bits,
            f"CIC{order}": atom_bits - entropy,
            f"MIC{order}": by_mass,
            f"ZMIC{order}": by_number,
        }
    return values
