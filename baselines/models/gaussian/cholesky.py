"""A Cholesky factor in square tiles, of which only the lower triangle is ever made.

That halves the memory, and keeps each call far below the size at which OpenBLAS's threaded
factorisation crashes (above 16,000 rows).
"""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.linalg import solve_triangular
from scipy.linalg.blas import dgemm, dgemv, dsyrk, dtrsm
from scipy.linalg.lapack import dpotrf

from bench.contracts import Diverged
from bench.features import Array

TILE = 1024


def spans(n: int) -> list[slice]:
    return [slice(start, min(start + TILE, n)) for start in range(0, n, TILE)]


def squared_norms(tiles: Iterable[Array]) -> Array:
    """Of the rows of a matrix that is given as tiles side by side."""
    return np.asarray(sum(np.einsum("ij,ij->i", tile, tile) for tile in tiles))


class TiledCholesky:
    """L with L Lᵀ = A + diag(`diagonal`), where `tile(rows, columns)` makes a new piece of A."""

    def __init__(self, tile: Callable[[slice, slice], Array], diagonal: Array) -> None:
        self.spans = spans(len(diagonal))
        self.rows: list[list[Array]] = []
        for index, span in enumerate(self.spans):
            row = self.whiten(tile(span, earlier) for earlier in self.spans[:index])
            corner = tile(span, span)
            corner[np.diag_indices_from(corner)] += diagonal[span]
            for piece in row:
                corner = dsyrk(-1.0, piece, 1.0, corner, lower=True, overwrite_c=True)
            corner, failed = dpotrf(corner, lower=True, overwrite_a=True)
            if failed or not np.isfinite(corner.diagonal()).all():
                raise Diverged("The Gaussian process's covariance is not positive definite")
            self.rows.append([*row, corner])

    def whiten(self, tiles: Iterable[Array], first: int = 0) -> list[Array]:
        """B L⁻ᵀ, overwriting B's tiles. Those before the `first` are zero, and left out."""
        solved: list[Array] = []
        for tile, row in zip(tiles, self.rows[first:], strict=False):
            for done, piece in zip(solved, row[first:-1], strict=True):
                tile = dgemm(-1.0, done, piece, 1.0, tile, trans_b=True, overwrite_c=True)
            solved.append(dtrsm(1.0, row[-1], tile, side=1, lower=1, trans_a=1, overwrite_b=1))
        return solved

    def solve_transposed(self, vector: Array) -> Array:
        """L⁻ᵀ v."""
        result = vector.copy()
        for span, row in zip(reversed(self.spans), reversed(self.rows), strict=True):
            result[span] = solve_triangular(row[-1], result[span], lower=True, trans="T")
            for earlier, piece in zip(self.spans, row[:-1], strict=False):
                result[earlier] -= dgemv(1.0, piece, result[span], trans=True)
        return result

    def solve(self, vector: Array) -> Array:
        """(L Lᵀ)⁻¹ v."""
        halfway = self.whiten(vector[None, span].copy() for span in self.spans)
        return self.solve_transposed(np.concatenate(halfway, axis=1)[0])

    def inverse_diagonal(self, positions: Array) -> Array:
        """Entries of the diagonal of (L Lᵀ)⁻¹. All of them cost as much as the factor did."""
        result = np.empty(len(positions))
        for first, span in enumerate(self.spans):
            inside = (span.start <= positions) & (positions < span.stop)
            if inside.any():
                units = (
                    np.equal.outer(np.arange(later.start, later.stop), positions[inside]).T * 1.0
                    for later in self.spans[first:]
                )
                result[inside] = squared_norms(self.whiten(units, first))
        return result
