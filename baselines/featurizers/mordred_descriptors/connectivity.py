"""Descriptors that sum over paths or subgraphs: path counts, molecular IDs, detours and chi."""

import numpy as np
from mordred import _atomic_property as atomic

from bench.features import Array

from .enumeration import MAX_PATH, MAX_SUBGRAPH, PATH, sum_subgraphs, walk_paths
from .skeleton import PROPERTIES, Skeleton, Values, named
from .spectra import spectra

_DELTAS = ("d", "dv")
_CHI_NAMES = [
    f"{shape}-{bonds}{delta}"
    for delta in _DELTAS
    for shape in ("Xch", "Xc", "Xpc", "Xp", "AXp")
    for bonds in range(MAX_SUBGRAPH + 1)
]


def chi_indices(skeleton: Skeleton) -> Values:
    deltas = skeleton.properties[[PROPERTIES.index(delta) for delta in _DELTAS]]
    weights = np.vstack([deltas, np.ones(skeleton.size)])  # the row of ones counts the subgraphs
    finished, sums = sum_subgraphs(skeleton.ends[skeleton.heavy_bonds], weights)
    if not finished:
        return {}
    sums[:, PATH, 0] = (weights**-0.5).sum(axis=1)
    averaged = sums[:-1, [PATH]] / sums[-1, PATH]
    values = named(_CHI_NAMES, np.concatenate([sums[:-1], averaged], axis=1))
    return values | _kappa_indices(skeleton.size, sums[-1, PATH])


def _kappa_indices(atoms: int, paths: Array) -> Values:
    """Kier's shape indices: the number of paths, between its least and its greatest possible."""
    greatest = {
        1: atoms * (atoms - 1),
        2: (atoms - 1) * (atoms - 2),
        3: (atoms - 2) ** 2 - atoms % 2,
    }
    return {f"Kier{n}": most * (atoms - n) / paths[n] ** 2 for n, most in greatest.items()}


def path_descriptors(skeleton: Skeleton) -> Values:
    size = skeleton.size
    graph = (size, skeleton.ends, skeleton.orders * skeleton.heavy_bonds)
    values: Values = {}
    finished, counts, longest, ids = walk_paths(*graph, size)
    if not finished:
        finished, counts, _, _ = walk_paths(*graph, MAX_PATH)
    elif skeleton.connected:
        values = spectra(skeleton, ["Dt"], longest[None]) | {"DetourIndex": longest.sum() / 2}
        elements = skeleton.elements
        for suffix, chosen in {
            "": elements > 0,
            "_h": (elements != 1) & (elements != 6),
            "_C": elements == 6,
            "_N": elements == 7,
            "_O": elements == 8,
            "_X": np.array([number in atomic.halogen for number in elements]),
        }.items():
            values[f"MID{suffix}"] = total = ids[chosen].sum()
            values[f"AMID{suffix}"] = total / size
    if finished:
        counts[:, 0] = size
        plain, weighted = counts
        values |= named((f"MPC{length}" for length in range(MAX_PATH + 1)), plain)
        values |= named((f"piPC{length}" for length in range(MAX_PATH + 1)), np.log1p(weighted))
        values |= {"TMPC10": plain.sum(), "TpiPC10": np.log1p(weighted.sum())}
    return values
