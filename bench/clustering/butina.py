"""Butina's clustering (JCICS 39:747) on neighbour lists, with the results of RDKit's."""

from collections.abc import Collection
from functools import partial
from multiprocessing.pool import ThreadPool

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tqdm import tqdm

from bench.chem.similarity import Packed, packed_fingerprints, row_blocks, tanimoto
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


def _earlier_neighbours(
    fingerprints: Packed, cutoff: float, block: slice
) -> list[NDArray[np.int32]]:
    similarity = tanimoto(fingerprints[block], fingerprints[: block.stop])
    # Compared as distances: 1 - 0.6 is not quite 0.4, and many pairs lie right on the cutoff.
    near = np.subtract(1, similarity, out=similarity) <= cutoff
    numbered = enumerate(near, block.start)
    return [row[:number].nonzero()[0].astype(np.int32) for number, row in numbered]


def _neighbour_lists(fingerprints: Packed, cutoff: float) -> list[NDArray[np.int32]]:
    size = len(fingerprints)
    earlier: list[NDArray[np.int32]] = []
    pairs = checked = 0
    slices = list(row_blocks(size))
    with ThreadPool(workers.thread_count()) as pool:
        blocks = pool.imap(partial(_earlier_neighbours, fingerprints, cutoff), slices)
        for block in tqdm(blocks, "Butina", len(slices), disable=None, delay=2):
            earlier += block
            pairs += sum(map(len, block))
            if pairs > checked + _PAIRS_BETWEEN_CHECKS:
                require_memory(pairs * _BYTES_PER_PAIR, f"Butina clustering at cutoff {cutoff}")
                checked = pairs
    starts = np.cumsum([0, *map(len, earlier)])
    half = sparse.csr_array((np.ones(pairs, bool), np.concatenate(earlier), starts), (size, size))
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
    # Of equally crowded molecules, RDKit takes the last.
    while free_neighbours[centre := size - 1 - free_neighbours[::-1].argmax()] > 0:
        near = neighbours[centre]
        members = np.append(near[labels[near] < 0], centre)
        labels[members] = cluster
        free_neighbours[members] = 0
        np.subtract.at(free_neighbours, np.concatenate([neighbours[m] for m in members]), 1)
        cluster += 1
    alone = np.flatnonzero(labels < 0)[::-1]
    labels[alone] = cluster + np.arange(len(alone))
    return labels
