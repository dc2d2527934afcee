"""The compiled loop behind `similarity`. Importing it imports numba, so only do so to use it."""

from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy.typing import NDArray

_TILE = 256  # reference fingerprints at a time: few enough to stay in the processor's cache


@intrinsic
def _popcount(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, words: builder.ctpop(words[0])


@njit(cache=True, nogil=True, error_model="numpy")
def fill_tanimoto(a: NDArray[np.uint64], b: NDArray[np.uint64], out: NDArray[np.float64]) -> None:
    words = a.shape[1]
    # Transposed, so that one vector instruction serves several reference fingerprints.
    tile = np.zeros((words, _TILE), np.uint64)
    bits_b = np.zeros(_TILE, np.uint64)
    shared = np.zeros(_TILE, np.uint64)
    for start in range(0, len(b), _TILE):
        size = min(_TILE, len(b) - start)
        for j in range(size):
            bits_b[j] = 0
            for word in range(words):
                tile[word, j] = b[start + j, word]
                bits_b[j] += _popcount(tile[word, j])
        for i in range(len(a)):
            shared[:] = 0
            bits_a = np.uint64(0)
            for word in range(words):
                mask = a[i, word]
                bits_a += _popcount(mask)
                for j in range(_TILE):
                    shared[j] += _popcount(mask & tile[word, j])
            row = out[i, start : start + size]
            for j in range(size):
                row[j] = shared[j] / max(bits_a + bits_b[j] - shared[j], np.uint64(1))
