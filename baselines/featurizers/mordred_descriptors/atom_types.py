"""Descriptors by type of atom: E-states, and distances between atoms of given degrees."""

from collections import defaultdict
from itertools import combinations_with_replacement

import numpy as np
from mordred.EState import es_types
from rdkit.Chem import EState

from .skeleton import Skeleton, Values

_NO_ESTATES = {
    prefix + kind: value
    for prefix, value in {"N": 0, "S": 0, "MAX": np.nan, "MIN": np.nan}.items()
    for kind in es_types
}
_DISTANCE_EDGES = {
    (number, low, high): f"MDE{symbol}-{low}{high}"
    for symbol, number, valence in (("C", 6, 4), ("N", 7, 3), ("O", 8, 2))
    for low, high in combinations_with_replacement(range(1, valence + 1), 2)
}


def estates(skeleton: Skeleton) -> Values:
    by_kind = defaultdict(list)
    indices = EState.EStateIndices(skeleton.mol).tolist()
    for kinds, index in zip(EState.TypeAtoms(skeleton.mol), indices, strict=True):
        for kind in kinds:
            by_kind[kind].append(index)
    values = dict(_NO_ESTATES)
    for kind, found in by_kind.items():
        values[f"N{kind}"], values[f"S{kind}"] = len(found), sum(found)
        values[f"MAX{kind}"], values[f"MIN{kind}"] = max(found), min(found)
    return values


def distance_edges(skeleton: Skeleton) -> Values:
    first, second = np.nonzero(np.triu(skeleton.elements == skeleton.elements[:, None], 1))
    low, high = np.sort(skeleton.degrees[[first, second]], axis=0).tolist()
    logs = np.log(skeleton.distances[first, second]).tolist()
    by_kind = defaultdict(list)
    for *kind, log in zip(skeleton.elements[first].tolist(), low, high, logs, strict=True):
        by_kind[tuple(kind)].append(log)
    values = dict.fromkeys(_DISTANCE_EDGES.values(), np.nan)
    for key, name in _DISTANCE_EDGES.items():
        # A pair that spans two fragments has no distance, where Mordred takes RDKit's 1e8.
        if (found := by_kind[key]) and np.isfinite(total := sum(found)):
            values[name] = len(found) / np.exp(total / len(found))
    return values
