"""Ward's clustering on Tanimoto distances, by the nearest-neighbour chain.

As in RDKit's Murtagh code, the distances enter Ward's update as they are, which is SciPy's `ward`
on their square roots. SciPy holds every distance twice. Here only the clusters that the chain has
reached have a row of distances, since those between single molecules are quickly computed.
"""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from bench.chem.similarity import Library, Packed, packed_fingerprints
from bench.clustering import FINGERPRINT_BITS
from bench.errors import InputError
from bench.runtime.limits import require_memory

_ROWS_AT_ONCE = 256
_FULLNESS = 0.9  # the least share of the columns that belong to clusters that remain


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
    """Refuse at once what typical data could not fit. More is checked for as it is needed."""
    require_memory(0.5 * molecules**2, f"Ward clustering of {molecules:,} molecules")


class _Distances:
    """The distances between the clusters that remain, each named by one of its molecules.

    A merge writes one row. Other rows learn of it when they are next read.
    """

    def __init__(self, fingerprints: Packed) -> None:
        self._what = f"Ward clustering of {len(fingerprints):,} molecules"
        # By column. A cluster that is gone has an infinite floor, until its column is dropped.
        self._names = np.arange(len(fingerprints))
        self._library = Library(fingerprints)
        self._sizes = np.ones(len(fingerprints))
        self._floor = np.full(len(fingerprints), -np.inf, np.float32)
        # By row: its cluster's column, and the number of merges at its making and last reading.
        self._column, self._made, self._read = np.zeros((3, len(fingerprints)), np.intp)
        self._cells = np.empty(0, np.float32)
        self._row_of: dict[int, int] = {}
        self._free: list[int] = []
        self._merges = 0

    def first(self) -> int:
        return int(self._names[self._floor.argmin()])

    @property
    def _table(self) -> NDArray[np.float32]:
        """A view, which must not be kept while a row is added."""
        shape = len(self._row_of) + len(self._free), len(self._names)
        return self._cells[: shape[0] * shape[1]].reshape(shape)

    def _add_row(self, cluster: int) -> None:
        number = self._row_of[cluster] = self._free.pop() if self._free else len(self._row_of)
        if (number + 1) * len(self._names) > len(self._cells):
            cells = (number + _ROWS_AT_ONCE) * len(self._names)
            require_memory(4.0 * cells, self._what)
            self._cells.resize(cells, refcheck=False)  # in place, where a copy would double it
        self._column[number] = column = self._names.searchsorted(cluster)
        self._read[number] = 0
        similarity = self._library.similarities(self._library.fingerprints[column, None])
        np.subtract(1, similarity[0], out=self._table[number])
        self._table[number, column] = np.inf

    def _row(self, cluster: int) -> tuple[NDArray[np.float32], int]:
        """A cluster's distances, and its own column."""
        if cluster not in self._row_of:
            self._add_row(cluster)
        number, table = self._row_of[cluster], self._table
        row, column = table[number], self._column[number]
        if self._read[number] < self._merges:
            newer = np.flatnonzero(self._made[: len(table)] > self._read[number])
            row[self._column[newer]] = table[:, column][newer]
            np.maximum(row, self._floor, out=row)
            self._read[number] = self._merges
        return row, column

    def nearest(self, cluster: int, preferred: int | None) -> tuple[int, float]:
        row, _ = self._row(cluster)
        least = row[found := row.argmin()]
        if preferred is not None and row[self._column[self._row_of[preferred]]] <= least:
            return preferred, float(least)
        return int(self._names[found]), float(least)

    def merge(self, gone: int, kept: int) -> None:
        """Both must have been asked for their nearest."""
        (to_gone, a), (to_kept, b), sizes = self._row(gone), self._row(kept), self._sizes
        weighted = (sizes[a] + sizes) * to_gone + (sizes[b] + sizes) * to_kept - sizes * to_gone[b]
        np.divide(weighted, sizes[a] + sizes[b] + sizes, out=to_kept)
        sizes[b] += sizes[a]
        self._floor[a] = np.inf
        self._merges += 1
        self._made[self._row_of[kept]] = self._read[self._row_of[kept]] = self._merges
        self._free.append(self._row_of.pop(gone))
        self._made[self._free[-1]] = 0
        if len(self._made) - self._merges < _FULLNESS * len(self._names):
            self._drop_columns()

    def _drop_columns(self) -> None:
        wide, kept = self._table, np.flatnonzero(self._floor < 0)
        self._names, self._sizes = self._names[kept], self._sizes[kept]
        self._floor = self._floor[kept]
        self._library = Library(self._library.fingerprints[kept])
        self._column = kept.searchsorted(self._column)
        narrow = self._table  # the same cells, so each row moves towards the front
        for number in sorted(self._row_of.values()):
            narrow[number] = wide[number, kept]


def _merges(fingerprints: Packed) -> Iterator[tuple[float, int, int]]:
    """Every merge as its cost and a molecule of each side, in the order found."""
    distances = _Distances(fingerprints)
    chain: list[int] = []
    for _ in range(len(fingerprints) - 1):
        chain = chain or [distances.first()]
        while True:
            # A tie goes to the previous link, or the chain could run in a circle.
            previous = chain[-2] if len(chain) > 1 else None
            nearest, cost = distances.nearest(chain[-1], previous)
            if nearest == previous:
                break
            chain.append(nearest)
        gone, kept = sorted((chain.pop(), chain.pop()))
        distances.merge(gone, kept)
        yield cost, gone, kept
