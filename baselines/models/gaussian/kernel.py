"""The covariance function at fixed parameters, without TensorFlow."""

from dataclasses import dataclass

import numba
import numpy as np
from scipy.linalg.blas import dgemm

from bench.features import Array

from .points import Points, is_table


@numba.njit(cache=True)
def _min_max(a: Array, b_by_bit: Array) -> Array:
    n_b = b_by_bit.shape[1]
    b_totals = np.zeros(n_b, np.float32)
    for counts in b_by_bit:
        for j in range(n_b):
            b_totals[j] += counts[j]
    similarity = np.empty((len(a), n_b))
    shared = np.empty(n_b, np.float32)
    for i in range(len(a)):
        shared[:] = 0
        total = 0.0
        for bit in range(a.shape[1]):
            count = a[i, bit]
            if count:  # few bits are set, and each costs one vectorised pass
                total += count
                for j in range(n_b):
                    shared[j] += np.float32(min(count, b_by_bit[bit, j]))
        if total:
            for j in range(n_b):
                similarity[i, j] = shared[j] / (total + b_totals[j] - shared[j])
        else:
            similarity[i] = b_totals == 0
    return similarity


def min_max(a: Array, b: Array) -> Array:
    """Sum of the smaller counts over sum of the larger, for each pair of rows. Tanimoto on bits."""
    similarity: Array = _min_max(np.ascontiguousarray(a), np.ascontiguousarray(b.T))
    return similarity


def matern32(a: Array, b: Array) -> Array:
    distance: Array = dgemm(-6.0, b.T, a.T, trans_a=True).T
    distance += 3 * np.square(a).sum(axis=1)[:, None]
    distance += 3 * np.square(b).sum(axis=1)
    np.sqrt(np.maximum(distance, 0, out=distance), out=distance)
    decay = np.exp(-distance)
    distance += 1
    distance *= decay
    return distance


@dataclass(frozen=True)
class Kernel:
    """The product over the parts of `offset + variance * similarity`.

    Multiplied out, that is each similarity alone plus their interactions.
    """

    offsets: Array
    variances: Array
    lengthscales: Array  # one for each column of the table

    @property
    def prior_variance(self) -> float:
        return float(np.prod(self.offsets + self.variances))

    def __call__(self, a: Points, b: Points) -> Array:
        """In Fortran order, which BLAS overwrites without a copy."""
        product = None
        for left, right, offset, variance in zip(
            a.parts, b.parts, self.offsets, self.variances, strict=True
        ):
            if is_table(left):
                factor = matern32(right / self.lengthscales, left / self.lengthscales)
            else:
                factor = min_max(right, left)
            factor *= variance
            factor += offset
            product = factor if product is None else np.multiply(product, factor, out=product)
        return np.asarray(product).T
