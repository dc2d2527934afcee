"""Exact Gaussian process regression."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import ndtri

from bench.contracts import Diverged, Model
from bench.dataset import BORROWED
from bench.errors import InputError
from bench.features import Array, Features

from .gaussian.cholesky import TILE
from .gaussian.kernel import Kernel
from .gaussian.points import Encoder, Points
from .gaussian.posterior import Exact, Posterior

_COVERAGE = 0.9
_FEWEST_TO_CALIBRATE, _MOST_TO_CALIBRATE = 50, 4000
_TENSORFLOW_BYTES = 1e9
_ROWS_FOR_OFFSETS = 200


def _std_factor(errors_in_sds: Array) -> float:
    """The factor on the SD that puts 90% of these errors in their 90% intervals."""
    if len(errors_in_sds) < _FEWEST_TO_CALIBRATE:
        return 1.0
    return float(np.quantile(errors_in_sds, _COVERAGE) / ndtri((1 + _COVERAGE) / 2)) or 1.0


def _pooled_sources(rows: pd.DataFrame) -> "pd.Series[str] | None":
    """Each row's source, if the rows are of several sets. The trusted rows are one source."""
    if BORROWED not in rows or not rows["trusted"].any():
        return None
    return rows["source"].mask(rows["trusted"], "trusted")


class GPR(Model):
    """A Matérn kernel on descriptors times a min-max kernel on each fingerprint.

    GPflow learns the parameters in `steps` subsets of up to `batch_size` rows; the prediction is
    then exact on all rows. With `noise_by_source`, each training source has its own noise. With
    `robust`, a second solve weighs down the rows that the others contradict.

    In a pooled training set each source has its own noise, and the kernel one more factor, which
    lets it differ by an offset and by a function of the molecule. A prediction is then that of a
    trusted measurement.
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
        pooled = _pooled_sources(X.rows)
        by_source = self.noise_by_source and "source" in X.rows
        plain = X.rows["source"] if by_source else np.full(len(X), "all")
        sources, names = pd.factorize(plain if pooled is None else pooled, use_na_sentinel=False)
        aimed_at = np.full(len(X), True) if pooled is None else X.rows["trusted"].to_numpy(bool)
        # As fingerprints, two rows of this are similar only if they are the same.
        self.flags_ = None if pooled is None else np.eye(len(names), dtype=np.uint16)
        self.aim_ = int(sources[aimed_at.argmax()])
        points = self._points(X, sources)
        self.centre_, self.scale_ = float(np.mean(y[aimed_at])), float(np.std(y)) or 1.0
        scaled = (np.asarray(y, dtype=float) - self.centre_) / self.scale_
        if not np.isfinite(scaled).all():
            raise Diverged("The Gaussian process was given labels that are not finite")
        # Half of each subset is trusted, however few such rows there are.
        shares = 1 / np.bincount(aimed_at)[aimed_at.astype(int)]
        chances = None if pooled is None else shares / shares.sum()
        kernel, noise = learn(
            points, scaled, sources, self.steps, self.batch_size, self.random_state, chances
        )
        self.noise_ = float(noise[sources[aimed_at]].mean())
        self._condition_and_calibrate(kernel, points, scaled, noise[sources], aimed_at)
        noise_sd = (self.scale_ * np.sqrt(noise)).tolist()
        self.notes_ = {
            "noise_sd": dict(zip(map(str, names), noise_sd, strict=True)),
            "std_factor": self.std_factor_,
        }
        if pooled is not None:
            some = X[self._shuffled(len(X))[:_ROWS_FOR_OFFSETS]]
            self.notes_["offset"] = {name: self._offset(some, n) for n, name in enumerate(names)}
        return self

    def _points(self, X: Features, sources: Array | int) -> Points:
        points = self.encoder_(X)
        if self.flags_ is None:
            return points
        return Points((*points.parts, self.flags_[np.broadcast_to(sources, len(X))]))

    def _offset(self, X: Features, source: int) -> float:
        """How much higher this source would measure these molecules than the trusted one."""
        own, trusted = (
            self.posterior_.predict(self._points(X, each), False)[0] for each in (source, self.aim_)
        )
        return float(self.scale_ * np.mean(own - trusted))

    def _condition(self, kernel: Kernel, points: Points, y: Array, noise: Array) -> Posterior:
        return Exact(kernel, points, y, noise)

    def _shuffled(self, n_rows: int) -> Array:
        return np.random.default_rng(self.random_state).permutation(n_rows)

    def _condition_and_calibrate(
        self, kernel: Kernel, points: Points, y: Array, noise: Array, aimed_at: Array
    ) -> None:
        self.posterior_ = self._condition(kernel, points, y, noise)
        shuffled = self._shuffled(len(y))
        some = shuffled[aimed_at[shuffled]][:_MOST_TO_CALIBRATE]
        rows = np.arange(len(y)) if self.robust else some
        mean, variance = self.posterior_.leave_one_out(rows)
        errors = np.abs(y[rows] - mean)
        self.std_factor_ = _std_factor((errors / np.sqrt(variance + self.noise_))[aimed_at[rows]])
        if self.robust:
            # Kept, because after reweighting a row's label has shaped its neighbours' weights.
            self.left_out_ = mean
            del self.posterior_
            # A step towards a Student-t likelihood. The average noise stays as it was.
            surprise = errors**2 / (variance + noise)
            self.posterior_ = self._condition(kernel, points, y, noise * (1 + 2 * surprise) / 3)

    def predict(self, X: Features, return_std: bool = False) -> Any:
        mean, variance = self.posterior_.predict(self._points(X, self.aim_), return_std)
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
