"""How far a fit can be trusted, from errors on training rows that copies of it did not see."""

import math

import numpy as np
import pandas as pd
from pydantic import BaseModel

from bench.features import Array

CONFIDENCE = 0.9
FEWEST_ROWS = 20
_ERRORS_FOR_A_TREND = 200
_NARROWEST = 0.5  # of the average interval
_DOMAIN_PERCENTILE = 5
_LOWEST_DOMAIN_LIMIT = 0.2  # unrelated molecules reach this by chance


class Calibration(BaseModel, frozen=True):
    n_errors: int = 0  # with none there are no intervals
    half_width: float = 0.0  # for a molecule whose `_difficulty` is 1
    flat_half_width: float = 0.0  # for a molecule whose similarity is not known
    uses_std: bool = False
    trend: tuple[float, float] = (0.0, 1.0)  # slope and intercept of error against similarity
    domain_limit: float = _LOWEST_DOMAIN_LIMIT  # less similar than this is outside the domain

    def reach(self, answers: pd.DataFrame) -> Array:
        """Half of each interval, from `similarity` and the model's own `std`."""
        if not self.n_errors:
            return np.full(len(answers), np.nan)
        widths = self.half_width * _difficulty(answers["similarity"].to_numpy(float), self.trend)
        spread = _spread(answers) if self.uses_std else 1
        return np.asarray(np.nan_to_num(widths, nan=self.flat_half_width) * spread)


def _spread(answers: pd.DataFrame) -> Array:
    return np.maximum(np.asarray(answers.get("std", 1.0), float), np.finfo(float).tiny ** 0.5)


def _difficulty(similarity: Array, trend: tuple[float, float]) -> Array:
    return np.maximum(np.polyval(trend, similarity), _NARROWEST)


def _trend(similarity: Array, sizes: Array) -> tuple[float, float]:
    """Flat unless errors grow with distance, and there are so many that a line cannot overfit."""
    if len(sizes) >= _ERRORS_FOR_A_TREND and sizes.any() and np.ptp(similarity) > 0:
        slope, intercept = np.polyfit(similarity, sizes / sizes.mean(), 1)
        if slope < 0:
            return float(slope), float(intercept)
    return 0.0, 1.0


def _conformal_quantile(sizes: Array) -> float:
    """The smallest size that a further one, drawn alike, stays within at `CONFIDENCE`."""
    return float(np.sort(sizes)[math.ceil(round((len(sizes) + 1) * CONFIDENCE, 9)) - 1])


def calibrate(held_out: pd.DataFrame | None) -> Calibration:
    """From `measured`, `prediction`, `similarity` and any `std` of molecules a fit did not see."""
    if held_out is None or len(held_out) < FEWEST_ROWS:
        return Calibration()
    sizes = (held_out["measured"] - held_out["prediction"]).abs().to_numpy() / _spread(held_out)
    similarity = held_out["similarity"].to_numpy()
    trend = _trend(similarity, sizes)
    return Calibration(
        n_errors=len(sizes),
        half_width=_conformal_quantile(sizes / _difficulty(similarity, trend)),
        flat_half_width=_conformal_quantile(sizes),
        uses_std="std" in held_out,
        trend=trend,
        domain_limit=max(np.percentile(similarity, _DOMAIN_PERCENTILE), _LOWEST_DOMAIN_LIMIT),
    )
