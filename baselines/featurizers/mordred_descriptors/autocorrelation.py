"""Moreau-Broto, Moran and Geary autocorrelations of atomic properties, up to eight bonds."""

import numpy as np

from .skeleton import PROPERTIES, Skeleton, Values, named

_LAGS = np.arange(9)
_NAMES = [
    f"{family}{lag}{name}"
    for family in ("ATS", "AATS", "ATSC", "AATSC", "MATS", "GATS")
    for lag in _LAGS
    for name in PROPERTIES
]


def autocorrelations(with_hydrogens: Skeleton) -> Values:
    size, raw = with_hydrogens.size, with_hydrogens.properties
    centred = raw - raw.mean(axis=1, keepdims=True)
    first, second = np.nonzero(np.triu(with_hydrogens.distances <= _LAGS[-1]))
    at_lag = (with_hydrogens.distances[first, second] == _LAGS[:, None]).astype(float)
    pairs = at_lag.sum(axis=1, keepdims=True)
    plain = at_lag @ (raw[:, first] * raw[:, second]).T
    central = at_lag @ (centred[:, first] * centred[:, second]).T
    differences = at_lag @ ((raw[:, first] - raw[:, second]) ** 2).T
    spread = central[0]
    moran = size * central / pairs / spread
    geary = differences / (2 * pairs) / (spread / (size - 1))
    return named(_NAMES, np.array([plain, plain / pairs, central, central / pairs, moran, geary]))
