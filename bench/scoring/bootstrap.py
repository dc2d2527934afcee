"""Resamples of the test molecules, and the 95% intervals that are made from them."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from bench.features import Array

BOOTSTRAP_DRAWS = 2000
BOOTSTRAP_SEED = 0
_LARGEST_KEPT = 12_000  # molecules: their resamples take 24 MB
# Of the resamples, beyond each end. By simulation, 2.5% would cover only 90 to 93% of the time
# where errors have heavy tails, since most samples lack the rare large error.
_TAIL = 0.015
_Z95 = NormalDist().inv_cdf(0.975)


def _draw(n: int) -> Iterator[Array]:
    rng = np.random.default_rng(BOOTSTRAP_SEED)
    batch = max(1, 500_000 // n)
    for start in range(0, BOOTSTRAP_DRAWS, batch):
        size = min(batch, BOOTSTRAP_DRAWS - start)
        draws = rng.integers(n, size=(size, n)) + n * np.arange(size)[:, None]
        yield np.bincount(draws.ravel(), minlength=size * n).reshape(size, n).astype(np.uint8)


@lru_cache(maxsize=4)
def _kept(n: int) -> list[Array]:
    return list(_draw(n))


def bootstrap_counts(n: int) -> Iterator[Array]:
    """Batches of resamples, each row holding how often each molecule is drawn.

    They depend on `n` alone, so every entry on a test set meets the same resamples.
    """
    batches: Iterable[Array] = _kept(n) if n <= _LARGEST_KEPT else _draw(n)
    return (counts.astype(float) for counts in batches)


def mean_intervals(terms: Array) -> Array:
    """The bootstrap-t interval of each column's mean, as a row of lows and a row of highs.

    Squared errors are skewed, and percentiles of their resampled mean end too low. An end is not
    finite where there are too few different values to say.
    """
    n, mean, spread = len(terms), terms.mean(axis=0), terms.std(axis=0)
    varies = spread > 1e-12 * np.abs(mean)
    unit = (terms - mean) / np.where(varies, spread, 1)
    powers = np.hstack([unit, unit**2])
    first, second = np.hsplit(np.vstack([c @ powers / n for c in bootstrap_counts(n)]), 2)
    variance = second - first**2
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(variance > 1e-12, first / np.sqrt(variance), np.copysign(np.inf, first))
    ends = np.quantile(t, [1 - _TAIL, _TAIL], axis=0, method="nearest")
    return np.asarray(mean - np.where(varies, ends, 0 if n > 1 else np.nan) * spread)


def share_interval(share: float, n: int) -> tuple[float, float]:
    """Wilson's interval, which keeps its width where none or all of the molecules count."""
    pull = _Z95**2 / n
    reach = _Z95 * ((share * (1 - share) + pull / 4) / n) ** 0.5
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return max(low, 0), min(high, 1)
