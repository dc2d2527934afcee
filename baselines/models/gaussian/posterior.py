"""A Gaussian process conditioned on data: exactly, or through inducing points."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np
from scipy.linalg.blas import dgemm, dgemv

from bench.features import Array

from .cholesky import TiledCholesky, spans, squared_norms
from .kernel import Kernel
from .points import Points

JITTER = 1e-6  # GPflow's, on the covariance of the inducing points


class Posterior(ABC):
    """Means need only `weights`. Variances need the factors, which a pickle leaves out."""

    weights: Array
    holds_training_rows = True  # `bench export` says so

    def __init__(
        self, kernel: Kernel, points: Points, y: Array, noise: Array, basis: Points
    ) -> None:
        self.kernel, self.points, self.y, self.noise, self.basis = kernel, points, y, noise, basis

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in vars(self).items() if not isinstance(v, TiledCholesky)}

    def _factorise(self, diagonal: Array) -> TiledCholesky:
        return TiledCholesky(lambda a, b: self.kernel(self.basis[a], self.basis[b]), diagonal)

    def _covariances(self, new: Points) -> list[Array]:
        return [self.kernel(new, self.basis[span]) for span in spans(len(self.basis))]

    def predict(self, new: Points, with_variance: bool) -> tuple[Array, Array]:
        """The mean and, if asked for, the variance without noise."""
        mean, variance = np.zeros(len(new)), np.full(len(new), np.nan)
        for rows in spans(len(new)):
            tiles = self._covariances(new[rows])
            for tile, span in zip(tiles, spans(len(self.basis)), strict=True):
                mean[rows] += dgemv(1.0, tile, self.weights[span])
            if with_variance:
                variance[rows] = self._variance(tiles).clip(min=0)
        return mean, variance

    @abstractmethod
    def _variance(self, covariances: list[Array]) -> Array: ...

    @abstractmethod
    def leave_one_out(self, positions: Array) -> tuple[Array, Array]:
        """What `predict` would give for each of these training rows, had it been left out."""


class Exact(Posterior):
    def __init__(self, kernel: Kernel, points: Points, y: Array, noise: Array) -> None:
        super().__init__(kernel, points, y, noise, basis=points)
        self.weights = self._factor.solve(y)

    @cached_property
    def _factor(self) -> TiledCholesky:
        return self._factorise(self.noise)

    def _variance(self, covariances: list[Array]) -> Array:
        return self.kernel.prior_variance - squared_norms(self._factor.whiten(covariances))

    def leave_one_out(self, positions: Array) -> tuple[Array, Array]:
        # Rasmussen and Williams 2006, equation 5.12.
        variance = 1 / self._factor.inverse_diagonal(positions)
        mean = self.y[positions] - self.weights[positions] * variance
        return mean, (variance - self.noise[positions]).clip(min=0)


class Sparse(Posterior):
    """Titsias's variational posterior: Bayesian linear regression on whitened covariances."""

    def __init__(
        self, kernel: Kernel, points: Points, y: Array, noise: Array, basis: Points
    ) -> None:
        super().__init__(kernel, points, y, noise, basis)
        self._precision, projected = self._regress()
        self.weights = self._prior.solve_transposed(self._precision.solve(projected))

    @cached_property
    def _prior(self) -> TiledCholesky:
        return self._factorise(np.full(len(self.basis), JITTER))

    @cached_property
    def _precision(self) -> TiledCholesky:
        return self._regress()[0]

    def _regress(self) -> tuple[TiledCholesky, Array]:
        """One pass over the training rows, a tile at a time."""
        size = len(self.basis)
        gram, projected = np.zeros((size, size), order="F"), np.zeros(size)
        for rows in spans(len(self.points)):
            sd = np.sqrt(self.noise[rows])
            design = np.hstack(self._prior.whiten(self._covariances(self.points[rows])))
            design /= sd[:, None]
            gram = dgemm(1.0, design, design, 1.0, gram, trans_a=True, overwrite_c=True)
            projected += dgemv(1.0, design, self.y[rows] / sd, trans=True)
        return TiledCholesky(lambda a, b: gram[a, b].copy("F"), np.ones(size)), projected

    def _variances(self, covariances: list[Array]) -> tuple[Array, Array]:
        """What the inducing points cannot express, and what the data leave open about them."""
        design = self._prior.whiten(covariances)
        unexpressed = self.kernel.prior_variance - squared_norms(design)
        return unexpressed.clip(min=0), squared_norms(self._precision.whiten(design))

    def _variance(self, covariances: list[Array]) -> Array:
        return np.asarray(np.add(*self._variances(covariances)))

    def leave_one_out(self, positions: Array) -> tuple[Array, Array]:
        points, y = self.points[positions], self.y[positions]
        fitted, _ = self.predict(points, with_variance=False)
        parts = [self._variances(self._covariances(points[rows])) for rows in spans(len(points))]
        unexpressed, open_ = np.concatenate(parts, axis=1)
        inflation = 1 / (1 - open_ / self.noise[positions])
        return y - (y - fitted) * inflation, unexpressed + open_ * inflation
