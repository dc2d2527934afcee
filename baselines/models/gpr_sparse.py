"""Sparse Gaussian process regression, for sets whose exact factor would not fit in memory."""

from typing import Self

from bench.errors import InputError
from bench.features import Array, Features

from .gaussian.cholesky import TILE
from .gaussian.kernel import Kernel
from .gaussian.points import Points
from .gaussian.posterior import Posterior, Sparse
from .gpr import GPR


class SparseGPR(GPR):
    """`GPR` through `inducing` random training molecules. Its time is linear in the rows."""

    def __init__(
        self,
        inducing: int = 4096,
        steps: int = 100,
        batch_size: int = 512,
        noise_by_source: bool = False,
        robust: bool = False,
        random_state: int = 0,
    ) -> None:
        super().__init__(steps, batch_size, noise_by_source, robust, random_state)
        self.inducing = inducing

    def fit(self, X: Features, y: Array) -> Self:
        if self.inducing < 1:
            raise InputError("A sparse Gaussian process needs at least one inducing molecule.")
        return super().fit(X, y)

    def _condition(self, kernel: Kernel, points: Points, y: Array, noise: Array) -> Posterior:
        # From the far end of the shuffle, so that calibration meets ordinary rows.
        inducing = self._shuffled(len(y))[-self.inducing :]
        return Sparse(kernel, points, y, noise, points[inducing])

    def _factor_bytes(self, n_rows: int) -> float:
        size = min(self.inducing, n_rows)
        return 16.0 * size * (size + 2 * TILE)
