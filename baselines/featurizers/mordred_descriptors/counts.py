"""Counts of rings and atoms, and sums over atoms and their pairs."""

from collections import Counter
from itertools import product

import numpy as np
from rdkit import Chem

from .skeleton import ELEMENT_PROPERTIES, Skeleton, Values, element_properties, named

_LARGE_RING = 12
_NO_RINGS = {
    f"n{''.join(parts)}Ring": 0.0
    for parts in product(
        ["", *map(str, range(3, _LARGE_RING + 1)), f"G{_LARGE_RING}"],
        ["", "F"],
        ["", "a", "A"],
        ["", "H"],
    )
}
_COUNTED_ELEMENTS = ("H", "B", "C", "N", "O", "S", "P", "F", "Cl", "Br", "I")


def _fused_systems(rings: list[set[int]]) -> list[set[int]]:
    """The atoms of each group of two or more rings that are joined along bonds."""
    groups: list[list[set[int]]] = []
    for ring in rings:
        touched = [group for group in groups if any(len(ring & other) > 1 for other in group)]
        groups = [group for group in groups if group not in touched]
        groups.append([ring, *(other for group in touched for other in group)])
    return [set().union(*group) for group in groups if len(group) > 1]


def ring_counts(skeleton: Skeleton) -> Values:
    rings = [set(ring) for ring in Chem.GetSymmSSSR(skeleton.mol)]
    values = dict(_NO_RINGS)
    for fused, systems in {"": rings, "F": _fused_systems(rings)}.items():
        for atoms in systems:
            sizes = [""]
            sizes += [str(len(atoms))] if len(atoms) <= _LARGE_RING else []
            sizes += [f"G{_LARGE_RING}"] if len(atoms) >= _LARGE_RING else []
            aromatic = "a" if all(skeleton.aromatic[atom] for atom in atoms) else "A"
            hetero = "H" if any(skeleton.elements[atom] != 6 for atom in atoms) else ""
            for parts in product(sizes, [fused], ["", aromatic], {"", hetero}):
                values[f"n{''.join(parts)}Ring"] += 1
    return values


def constitution(with_hydrogens: Skeleton) -> Values:
    relative = with_hydrogens.properties[-len(ELEMENT_PROPERTIES) :].T / element_properties(6)
    values = named((f"S{name}" for name in ELEMENT_PROPERTIES), relative.sum(axis=0))
    values |= named((f"M{name}" for name in ELEMENT_PROPERTIES), relative.mean(axis=0))
    symbols = Counter(atom.GetSymbol() for atom in with_hydrogens.atoms)
    return values | {f"n{symbol}": symbols[symbol] for symbol in _COUNTED_ELEMENTS}


def topological_charges(skeleton: Skeleton) -> Values:
    """Gálvez's indices: the charge that moves between atoms, summed by their distance."""
    distances = skeleton.distances
    flow = skeleton.adjacency @ np.where(distances > 0, distances**-2, 0)
    lags = np.arange(1, 11)
    at_lag = distances == lags[:, None, None]
    totals = (at_lag * np.abs(flow - flow.T)).sum(axis=(1, 2))
    means = totals / np.maximum(at_lag.sum(axis=(1, 2)), 1)
    names = (f"{family}{lag}" for family in ("GGI", "JGI") for lag in lags)
    return named(names, np.array([totals / 2, means])) | {"JGT10": means.sum()}
