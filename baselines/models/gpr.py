"""Exact Gaussian process regression."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bench.contracts import Diverged, Model
from bench.errors import InputError
from bench.features import Array, Features

from .gaussian.cholesky import TILE
from .gaussian.kernel import Kernel
from .gaussian.points import Encoder, Points
from .gaussian.posterior import Exact, Posterior

_COVERAGE = 0.9
_FEWEST_TO_CALIBRATE, _MOST_TO_CALIBRATE = 50, 4000
_TENSORFLOW_BYTES = 1e9


def _std_factor(errors_in_sds: Array) -> float:
    """The factor on the SD that puts 90% of these errors in their 90% intervals."""
    if len(errors_in_sds) < _FEWEST_TO_CALIBRATE:
        return 1.0
    return float(np.quantile(errors_in_sds, _COVERAGE) / ndtri((1 + _COVERAGE) / 2)) or 1.0


class GPR(Model):
    """A Matérn kernel on descriptors times a min-max kernel on each fingerprint.

    GPflow learns the parameters in `steps` subsets of up to `batch_size` rows; the prediction is
    then exact on all rows. With `noise_by_source`, each training source has its own noise. With
    `robust`, a second solve weighs down the rows that the others contradict.
    """

    gives_std = True

    def __init__(
        self,
        steps: int = 100,
        batch_size: int = 512,
        noise_by_source: bool = False,
        robust: bool = False,
        random_state: int = 0,
    ) -> None:
        self.steps = steps
        self.batch_size = batch_size
        self.noise_by_source = noise_by_source
        self.robust = robust
        self.random_state = random_state

    def fit(self, X: Features, y: Array) -> Self:
        if self.steps < 0 or self.batch_size < 2:
            raise InputError("A Gaussian process needs steps >= 0 and batch_size >= 2.")
        from .gaussian.learning import learn

        self.__dict__.pop("posterior_", None)  # or a second fit would hold two factors
        self.encoder_ = Encoder(X)
        points = self.encoder_(X)
        self.centre_, self.scale_ = float(np.mean(y)), float(np.std(y)) or 1.0
        scaled = (np.asarray(y, dtype=float) - self.centre_) / self.scale_
        if not np.isfinite(scaled).all():
            raise Diverged("The Gaussian process was given labels that are not finite")
        by_source = self.noise_by_source and "source" in X.rows
        sources, names = pd.factorize(
            X.rows["source"] if by_source else np.full(len(X), "all"), use_na_sentinel=False
        )
        kernel, noise = learn(
            points, scaled, sources, self.steps, self.batch_size, self.random_state
        )
        self.noise_ = float(noise[sources].mean())
        self._condition_and_calibrate(kernel, points, scaled, noise[sources])
        noise_sd = (self.scale_ * np.sqrt(noise)).tolist()
        self.notes_ = {
            "noise_sd": dict(zip(map(str, names), noise_sd, strict=True)),
            "std_factor": self.std_factor_,
        }
        return self

    def _condition(self, kernel: Kernel, points: Points, y: Array, noise: Array) -> Posterior:
        return Exact(kernel, points, y, noise)

    def _shuffled(self, n_rows: int) -> Array:
        return np.random.default_rng(self.random_state).permutation(n_rows)

    def _condition_and_calibrate(
        self, kernel: Kernel, points: Points, y: Array, noise: Array
    ) -> None:
        self.posterior_ = self._condition(kernel, points, y, noise)
        rows = np.arange(len(y)) if self.robust else self._shuffled(len(y))[:_MOST_TO_CALIBRATE]
        mean, variance = self.posterior_.leave_one_out(rows)
        errors = np.abs(y[rows] - mean)
        self.std_factor_ = _std_factor(errors / np.sqrt(variance + self.noise_))
        if self.robust:
            # Kept, because after reweighting a row's label has shaped its neighbours' weights.
            self.left_out_ = mean
            del self.posterior_
            # A step towards a Student-t likelihood. The average noise stays as it was.
            surprise = errors**2 / (variance + noise)
            self.posterior_ = self._condition(kernel, points, y, noise * (1 + 2 * surprise) / 3)

    def predict(self, X: Features, return_std: bool = False) -> Any:
        mean, variance = self.posterior_.predict(self.encoder_(X), return_std)
        mean = self.centre_ + self.scale_ * mean
        if not return_std:
            return mean
        return mean, self.std_factor_ * self.scale_ * np.sqrt(variance + self.noise_)

    def leave_one_out(self, positions: Array) -> Array:
        """The prediction of each of these training rows from all others, at the same parameters."""
        if self.robust:
            scaled = self.left_out_[positions]
        else:
            scaled, _ = self.posterior_.leave_one_out(positions)
        return np.asarray(self.centre_ + self.scale_ * scaled)

    def _factor_bytes(self, n_rows: int) -> float:
        return 4.0 * n_rows * (n_rows + 5 * TILE)  # a triangle, and two rows of tiles at work

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        features = super().estimate_memory(n_rows, n_columns)
        return _TENSORFLOW_BYTES + features + self._factor_bytes(n_rows)
