"""Ward's clustering on Tanimoto distances, by the nearest-neighbour chain.

As in RDKit's Murtagh code, the distances enter Ward's update as they are, which is SciPy's `ward`
on their square roots. SciPy holds two float64 copies of the triangle; this holds one in float32.
"""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from bench.chem.similarity import Packed, lower_triangle, packed_fingerprints
from bench.clustering import FINGERPRINT_BITS
from bench.errors import InputError
from bench.runtime.limits import require_memory


def ward_labels(smiles: Collection[str], clusters: int = 7) -> NDArray[np.intp]:
    """Each molecule's cluster, numbered from 0, largest first."""
    check_memory(len(smiles))
    return ward(packed_fingerprints(smiles, bits=FINGERPRINT_BITS), clusters)


def ward(fingerprints: Packed, clusters: int) -> NDArray[np.intp]:
    size = len(fingerprints)
    if not 1 <= clusters <= size:
        raise InputError(f"{size:,} molecules cannot form {clusters:,} clusters.")
    progress = tqdm(_merges(fingerprints), "Ward", size - 1, unit="merge", disable=None, delay=2)
    cheapest = sorted(progress, key=lambda merge: merge[0])[: size - clusters]
    pairs = np.array([merge[1:] for merge in cheapest], np.int32).reshape(-1, 2)
    graph = sparse.coo_array((np.ones(len(pairs)), tuple(pairs.T)), (size, size))
    _, labels = connected_components(graph, directed=False)
    by_size = np.argsort(-np.bincount(labels), kind="stable")
    return np.asarray(np.argsort(by_size)[labels])


def check_memory(molecules: int) -> None:
    require_memory(2.0 * molecules**2, f"Ward clustering of {molecules:,} molecules")


class _Distances:
    """The distances between the clusters that remain, each named by one of its molecules."""

    def __init__(self, fingerprints: Packed) -> None:
        self.remaining = np.arange(len(fingerprints))
        self._sizes = np.ones(len(fingerprints))
        # The triangle includes its diagonal, which is infinite so that nothing is nearest itself.
        self._starts = self.remaining.cumsum()
        self._triangle = np.full(self._starts[-1] + len(fingerprints), np.inf, np.float32)
        for row, similarity in lower_triangle(fingerprints):
            self._triangle[self._starts[row] :][:row] = 1 - similarity

    def place(self, cluster: int) -> int:
        return int(self.remaining.searchsorted(cluster))

    def _cells(self, cluster: int) -> NDArray[np.intp]:
        place = self.place(cluster)
        return np.concatenate(
            [self._starts[place] + self.remaining[:place], self._starts[place:] + cluster]
        )

    def row(self, cluster: int) -> NDArray[np.float32]:
        return self._triangle.take(self._cells(cluster))

    def merge(self, gone: int, kept: int) -> None:
        a, b, sizes = self.place(gone), self.place(kept), self._sizes
        cells = self._cells(kept)
        to_gone, to_kept = self.row(gone), self._triangle.take(cells)
        self._triangle[cells] = (
            (sizes[a] + sizes) * to_gone + (sizes[b] + sizes) * to_kept - sizes * to_gone[b]
        ) / (sizes[a] + sizes[b] + sizes)
        sizes[b] += sizes[a]
        self.remaining = np.delete(self.remaining, a)
        self._sizes, self._starts = np.delete(sizes, a), np.delete(self._starts, a)


def _merges(fingerprints: Packed) -> Iterator[tuple[float, int, int]]:
    """Every merge as its cost and a molecule of each side, in the order found."""
    distances = _Distances(fingerprints)
    chain: list[int] = []
    while len(distances.remaining) > 1:
        chain = chain or [int(distances.remaining[0])]
        row = distances.row(chain[-1])
        nearest = row.argmin()
        # A tie goes to the previous link, or the chain could run in a circle.
        if len(chain) > 1 and row[distances.place(chain[-2])] <= row[nearest]:
            gone, kept = sorted((chain.pop(), chain.pop()))
            distances.merge(gone, kept)
            yield float(row[nearest]), gone, kept
        else:
            chain.append(int(distances.remaining[nearest]))
