"""Descriptors from the eigenvalues and the leading eigenvector of a molecule's matrices."""

from collections.abc import Sequence

import numpy as np

from bench.features import Array

from .skeleton import ELEMENT_PROPERTIES, PROPERTIES, Skeleton, Values, element_properties, named

_BURDEN_NAMES = [f"BCUT{name}-1{end}" for name in PROPERTIES for end in "lh"]


def spectra(skeleton: Skeleton, names: Sequence[str], matrices: Array) -> Values:
    size = skeleton.size
    whole = np.isfinite(matrices).all(axis=(1, 2))  # LAPACK accepts no gaps
    matrices, factor = np.where(whole[:, None, None], matrices, 0), np.where(whole, 1, np.nan)
    values, vectors = np.linalg.eigh(matrices)
    highest, leading = values[:, -1], vectors[:, :, -1]
    deviation = np.abs(values - values.mean(axis=1, keepdims=True)).sum(axis=1)
    vector_sum = np.abs(leading).sum(axis=1)
    randic = (leading[:, skeleton.ends].prod(axis=2) ** -0.5).sum(axis=1)
    summaries = {
        "SpAbs": np.abs(values).sum(axis=1),
        "SpMax": highest,
        "SpDiam": highest - values[:, 0],
        "SpAD": deviation,
        "SpMAD": deviation / size,
        "LogEE": np.logaddexp.reduce(values, axis=1, initial=0),
        "SM1": np.trace(matrices, axis1=1, axis2=2),
        "VE1": vector_sum,
        "VE2": vector_sum / size,
        "VE3": np.log(0.1 * size * vector_sum),
        "VR1": randic,
        "VR2": randic / size,
        "VR3": np.log(0.1 * size * randic),
    }
    columns = (f"{summary}_{name}" for summary in summaries for name in names)
    return named(columns, np.array(list(summaries.values())) * factor)


def _barysz(skeleton: Skeleton) -> Array:
    """Shortest paths, a bond being the shorter the higher its order and its atoms' property."""
    atoms = skeleton.properties[-len(ELEMENT_PROPERTIES) :]
    carbon = np.array(element_properties(6))[:, None]
    lengths = carbon**2 / (atoms[:, skeleton.ends].prod(axis=2) * skeleton.orders)
    paths = skeleton.bond_matrix(lengths, elsewhere=np.inf)
    for via in range(skeleton.size):
        np.minimum(paths, paths[:, :, via, None] + paths[:, None, via, :], out=paths)
    diagonal = np.arange(skeleton.size)
    paths[:, diagonal, diagonal] = 1 - carbon / atoms
    return paths


def matrix_spectra(skeleton: Skeleton) -> Values:
    names = ["A", "D", *(f"Dz{name}" for name in ELEMENT_PROPERTIES)]
    matrices = np.array([skeleton.adjacency, skeleton.distances, *_barysz(skeleton)])
    return spectra(skeleton, names, matrices)


def burden_eigenvalues(skeleton: Skeleton) -> Values:
    terminal = (skeleton.degrees[skeleton.ends] == 1).any(axis=1)
    whole = np.isfinite(skeleton.properties).all(axis=1)
    ranges = np.full((len(PROPERTIES), 2), np.nan)
    weights = skeleton.orders / 10 + 0.01 * terminal
    ranges[whole] = skeleton.burden_range(weights, skeleton.properties[whole])
    return named(_BURDEN_NAMES, ranges)
