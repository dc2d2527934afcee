"""Latent vectors for a target range."""

from collections.abc import Callable

import numpy as np
from sklearn.mixture import GaussianMixture

from bench.errors import InputError
from bench.features import Array

_COMPONENTS = 20
_ROWS_PER_DIMENSION = 10  # for each component of the mixture
_DRAW = 20_000
MAX_DRAWS = 5_000_000


def fit_density(mean: Array, sd: Array, seed: int) -> GaussianMixture:
    """Where the training molecules lie. The decoder has seen little of the rest of the prior."""
    points = np.random.default_rng(seed).normal(mean, sd)
    supported = len(points) // (_ROWS_PER_DIMENSION * points.shape[1])
    components = max(1, min(supported, _COMPONENTS))
    return GaussianMixture(components, reg_covar=1e-3, tol=1e-2, random_state=seed).fit(points)


def aim(
    density: GaussianMixture,
    head: Callable[[Array], Array],
    target: tuple[float, float],
    count: int,
    rng: np.random.Generator,
) -> Array:
    """Draws from `density` that `head` puts in the target range."""
    low, high = target
    kept = []
    for _ in range(MAX_DRAWS // _DRAW):
        density.set_params(random_state=int(rng.integers(2**32)))
        draws = rng.permutation(density.sample(_DRAW)[0])  # they come sorted by component
        values = head(draws)
        kept.append(draws[(low <= values) & (values <= high)])
        if sum(map(len, kept)) >= count:
            return np.asarray(np.concatenate(kept)[:count])
    raise InputError(
        f"Only {sum(map(len, kept))} of {MAX_DRAWS:,} latent vectors fall in {low:g} to {high:g}; "
        f"99% lie between {np.percentile(values, 0.5):.4g} and {np.percentile(values, 99.5):.4g}. "
        "Widen the range or ask for fewer molecules. The training is kept."
    )
