"""The compiled loops behind `similarity`. Importing it imports numba, so only do so to use it."""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy.typing import NDArray

Packed = NDArray[np.uint64]
_TILE = 128  # reference fingerprints at a time: few enough to stay in the processor's cache


@intrinsic
def _popcount(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@njit(cache=True, nogil=True)
def bit_counts(fingerprints: Packed) -> NDArray[np.int64]:
    counts = np.zeros(len(fingerprints), np.int64)
    for row in range(len(fingerprints)):
        for word in fingerprints[row]:
            counts[row] += np.int64(_popcount(word))
    return counts


@njit(cache=True, nogil=True)
def tiled(fingerprints: Packed) -> Packed:
    """Transposed tile by tile, so that one vector instruction serves several fingerprints."""
    rows, words = fingerprints.shape
    tiles = np.zeros((-(-rows // _TILE), -(-words // 4) * 4, _TILE), np.uint64)
    for row in range(rows):
        for word in range(words):
            tiles[row // _TILE, word, row % _TILE] = fingerprints[row, word]
    return tiles


@njit(inline="always")
def _count_shared(query: Packed, tile: Packed, shared: NDArray[np.int64]) -> None:
    shared[:] = 0
    last = len(query) - 1  # where a tile is padded it is empty, so any word of the query serves
    for word in range(0, len(tile), 4):
        a, b = query[word], query[min(word + 1, last)]
        c, d = query[min(word + 2, last)], query[min(word + 3, last)]
        for j in range(_TILE):
            shared[j] += np.int64(
                _popcount(a & tile[word, j])
                + _popcount(b & tile[word + 1, j])
                + _popcount(c & tile[word + 2, j])
                + _popcount(d & tile[word + 3, j])
            )


@njit(cache=True, nogil=True, error_model="numpy")
def similarities(queries: Packed, tiles: Packed, counts: NDArray[np.int64]) -> NDArray[np.float64]:
    out = np.empty((len(queries), len(counts)))
    own, shared = bit_counts(queries), np.zeros(_TILE, np.int64)
    for start in range(0, len(counts), _TILE):
        theirs = counts[start : start + _TILE]
        for i in range(len(queries)):
            _count_shared(queries[i], tiles[start // _TILE], shared)
            row = out[i, start : start + _TILE]
            for j in range(len(theirs)):
                row[j] = shared[j] / max(own[i] + theirs[j] - shared[j], 1)
    return out


@njit(cache=True, nogil=True, error_model="numpy")
def close_pairs(
    queries: Packed, first: int, tiles: Packed, counts: NDArray[np.int64], cutoff: float
) -> NDArray[np.int32]:
    """Each row from `first` on, and each earlier row within a Tanimoto distance of `cutoff`."""
    found = []
    shared = np.zeros(_TILE, np.int64)
    # In whole numbers, and erring on the side of yes: similarity >= least / 1024.
    least = np.int32((1 - cutoff) * 1024) - 1
    for start in range(0, first + len(queries), _TILE):
        theirs = counts[start : start + _TILE]
        for i in range(len(queries)):
            _count_shared(queries[i], tiles[start // _TILE], shared)
            own, earlier = counts[first + i], min(len(theirs), first + i - start)
            hopes = 0
            for j in range(earlier):
                hopes += shared[j] * 1024 >= least * np.int32(own + theirs[j] - shared[j])
            j = 0
            while hopes:
                union = own + theirs[j] - shared[j]
                if shared[j] * 1024 >= least * union:
                    hopes -= 1
                    # As distances: 1 - 0.6 is not quite 0.4, and many pairs lie right on it.
                    if 1 - shared[j] / max(union, 1) <= cutoff:
                        found.append((first + i, start + j))
                j += 1
    pairs = np.empty((len(found), 2), np.int32)
    for index, pair in enumerate(found):
        pairs[index, 0], pairs[index, 1] = pair
    return pairs
