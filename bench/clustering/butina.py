"""Butina's clustering (JCICS 39:747) on neighbour lists, with the results of RDKit's."""

import heapq
from collections.abc import Collection
from functools import partial
from multiprocessing.pool import ThreadPool

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tqdm import tqdm

from bench.chem.similarity import Library, Packed, packed_fingerprints, row_blocks
from bench.clustering import FINGERPRINT_BITS
from bench.errors import InputError
from bench.runtime import workers
from bench.runtime.limits import require_memory

_BYTES_PER_PAIR = 40  # at the peak, while the lists are made symmetric
_PAIRS_BETWEEN_CHECKS = 10_000_000


def butina_labels(smiles: Collection[str], cutoff: float = 0.6) -> NDArray[np.intp]:
    """Each molecule's cluster. `cutoff` is the largest Tanimoto distance to a cluster's centre."""
    if not 0 <= cutoff <= 1:
        raise InputError(f"The cutoff is a Tanimoto distance between 0 and 1, not {cutoff}.")
    return butina(packed_fingerprints(smiles, bits=FINGERPRINT_BITS), cutoff)


def _neighbour_lists(fingerprints: Packed, cutoff: float) -> list[NDArray[np.int32]]:
    size = len(fingerprints)
    found: list[NDArray[np.int32]] = []
    pairs = checked = 0
    slices = list(row_blocks(size))
    with ThreadPool(workers.thread_count()) as pool:
        blocks = pool.imap(partial(Library(fingerprints).close_pairs, cutoff=cutoff), slices)
        for block in tqdm(blocks, "Butina", len(slices), disable=None, delay=2):
            found.append(block)
            pairs += len(block)
            if pairs > checked + _PAIRS_BETWEEN_CHECKS:
                require_memory(pairs * _BYTES_PER_PAIR, f"Butina clustering at cutoff {cutoff}")
                checked = pairs
    half = sparse.csr_array((np.ones(pairs, bool), tuple(np.vstack(found).T)), (size, size))
    graph = half + half.T
    return np.split(graph.indices, graph.indptr[1:-1])


def butina(fingerprints: Packed, cutoff: float) -> NDArray[np.intp]:
    """Clusters numbered from 0 as RDKit orders them with `reordering=True`: largest first."""
    size = len(fingerprints)
    labels = np.full(size, -1, np.intp)
    if not size:
        return labels
    neighbours = _neighbour_lists(fingerprints, cutoff)
    free_neighbours = np.array([len(near) for near in neighbours])
    cluster = 0
    # Of equally crowded molecules, RDKit takes the last. A count here may be out of date.
    queue = sorted((-count, -row) for row, count in enumerate(free_neighbours.tolist()) if count)
    while queue:
        listed, negated = heapq.heappop(queue)
        if (count := int(free_neighbours[centre := -negated])) != -listed:
            if count > 0:
                heapq.heappush(queue, (-count, negated))
            continue
        near = neighbours[centre]
        members = np.append(near[labels[near] < 0], centre)
        labels[members] = cluster
        free_neighbours[members] = 0
        np.subtract.at(free_neighbours, np.concatenate([neighbours[m] for m in members]), 1)
        cluster += 1
    alone = np.flatnonzero(labels < 0)[::-1]
    labels[alone] = cluster + np.arange(len(alone))
    return labels
