"""Methods compared over several test sets at once, by the geometric mean of their errors."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bench.features import Array
from bench.scoring.bootstrap import mean_intervals
from bench.scoring.statistics import POWERS, Difference, losses_of, step_down, t_test


@dataclass(frozen=True)
class SetErrors:
    errors: Array  # a row for each method, in the same order in every set
    metric: str
    molecules: Sequence[Hashable]  # a molecule that is in two sets is resampled once


class Overall:
    def __init__(self, sets: Sequence[SetErrors]) -> None:
        everything = pd.Series([molecule for each in sets for molecule in each.molecules])
        columns, distinct = pd.factorize(everything)
        starts = np.cumsum([each.errors.shape[1] for each in sets])[:-1]
        self._shares = np.zeros((len(sets), 1, len(distinct)))  # of each molecule in each mean
        self._losses = np.zeros((len(sets), len(sets[0].errors), len(distinct)))
        for at, (each, own) in enumerate(zip(sets, np.split(columns, starts), strict=True)):
            np.add.at(self._shares[at].T, own, 1 / len(own))
            np.add.at(self._losses[at].T, own, losses_of(each.errors, each.metric).T / len(own))
        means = self._losses.sum(axis=-1)
        self._means = np.maximum(means, 1e-24 * means.max(axis=1, keepdims=True) + 1e-300)
        self._exponents = np.array([[1 / POWERS[each.metric] / len(sets)] for each in sets])
        self._logs = (self._exponents * np.log(self._means)).sum(axis=0)

    def intervals(self, baseline: int) -> Array:
        """Low and high of each method's score over the baseline's, by the bootstrap-t.

        Each molecule's pull is taken about its own set's mean, so the sets keep their weights.
        """
        pulls = self._losses / self._means[..., None] - self._shares
        pulls = (self._exponents[..., None] * pulls).sum(axis=0)
        ends = mean_intervals((pulls - pulls[baseline]).T * pulls.shape[1])
        return np.asarray(np.exp(self._logs - self._logs[baseline] + ends).T)

    def _weights(self) -> Array:
        """What turns two methods' difference in mean loss into the logarithm of their ratio."""
        one, other = self._means[:, :, None], self._means[:, None, :]
        excess = np.where(np.isclose(one, other, rtol=1e-9, atol=0), 1e-9, one / other - 1)
        slope = np.log1p(np.maximum(excess, -1 + 1e-16)) / excess / other
        return np.asarray(self._exponents[..., None] * slope)

    def p_values(self) -> Array:
        """Of each method's gap to the best, corrected for the whole field."""
        return step_down(self._losses, self._weights(), int(self._logs.argmin()))

    def log_ratio(self) -> Difference:
        """The logarithm of the first method's score over the second's, by the paired t test."""
        gaps = self._losses[:, 0] - self._losses[:, 1]
        centred = gaps - gaps.sum(axis=1, keepdims=True) * self._shares[:, 0]
        terms = self._weights()[:, 0, 1] @ centred * gaps.shape[1]
        return Difference.of(*t_test(self._logs[:1] - self._logs[1], terms[None], np.ones(1))[0])
