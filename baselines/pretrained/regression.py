"""Bayesian linear regression with bounds, a noise for each source, and errors left out in turn."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg
from scipy.special import erfcx

from bench.features import Array

from ..models.bounds import errors

_STRENGTHS = (0.25, 1.0, 4.0, 16.0, 64.0)
_SHARES = (1.0, 0.2, 0.02)
_FEWEST_TO_TUNE, _MOST_TO_JUDGE = 20, 3000
_PRIOR_ROWS = 20  # a source's noise starts as if so many of its rows had the common one
_BOUND_STEPS = 30
# In noise SDs: where an error's cost stops being quadratic.
_QUADRATIC = {"rmse": 2.5, "mae": 0.3}


def _beyond(distance: Array) -> Array:
    """The mean of a standard normal value that is known to exceed `distance`."""
    return np.asarray(np.sqrt(2 / np.pi) / erfcx(distance / np.sqrt(2)))


@dataclass(frozen=True)
class Problem:
    design: Array  # each coefficient's prior variance is `strength` times the noise's, or 1
    scaled: Array  # by column: whether `strength` applies
    limits: Array  # by row: the lowest and highest value that agree with the label
    sources: Array  # by row, from 0
    aimed: Array  # by row: of the kind that is to be predicted
    unseen: Array  # by row: new to the network, so that its error is an honest one

    def rows(self, chosen: Array, limits: Array) -> Self:
        """Another target, which these rows have, and which is aimed at in all of them."""
        parts = {name: getattr(self, name)[chosen] for name in ("design", "sources", "unseen")}
        return replace(self, limits=limits, aimed=np.ones(len(chosen), bool), **parts)

    @property
    def is_honest(self) -> bool:
        """Whether enough of the aimed rows are new to the network to judge by those alone."""
        return bool((self.aimed & self.unseen).sum() >= _FEWEST_TO_TUNE)

    @property
    def judges(self) -> Array:
        """The positions of the rows that settings are chosen on."""
        found = np.flatnonzero(self.aimed & self.unseen if self.is_honest else self.aimed)
        return found[:: len(found) // _MOST_TO_JUDGE + 1]


class Solution:
    def __init__(
        self, problem: Problem, weights: Array, gram: Array, strength: float, noise: float
    ) -> None:
        self.problem, self.weights = problem, weights
        design, (low, high) = problem.design, problem.limits.T
        prior = np.diag(np.where(problem.scaled, 1 / strength, 1.0))
        self.factor = linalg.cholesky(gram + prior, lower=True, check_finite=False)
        bounded, side = low != high, np.where(np.isinf(high), 1.0, -1.0)
        stated = np.where(np.isinf(low), high, low)
        self.labels = stated.copy()
        # Tobit regression: each bound stands for the value that is expected beyond it.
        for step in range(_BOUND_STEPS if bounded.any() else 1):
            if step:
                centre = design[bounded] @ self.coefficients
                sd = side[bounded] * noise / np.sqrt(weights[bounded].clip(min=1))
                self.labels[bounded] = centre + sd * _beyond((stated[bounded] - centre) / sd)
            projected = (weights * self.labels) @ design
            self.coefficients: Array = linalg.cho_solve((self.factor, True), projected)

    def left_out(self, positions: Array) -> Array:
        """What each of these rows would be predicted as, had it been left out."""
        design, labels = self.problem.design[positions], self.labels[positions]
        whitened = linalg.solve_triangular(self.factor, design.T, lower=True, check_finite=False)
        leverage = self.weights[positions] * np.square(whitened).sum(axis=0)
        return np.asarray(labels - (labels - design @ self.coefficients) / (1 - leverage))

    def errors(self, positions: Array) -> Array:
        return errors(self.left_out(positions), self.problem.limits[positions])


def _gram(design: Array, weights: Array) -> Array:
    weighted = design * np.sqrt(weights)[:, None]
    return np.asarray(weighted.T @ weighted)


def _noise(solution: Solution) -> tuple[float, Array]:
    """The judges' noise SD, and each source's."""
    problem = solution.problem
    common = float(np.sqrt(np.mean(solution.errors(problem.judges) ** 2))) or 1e-9
    honest = np.flatnonzero(problem.unseen)
    honest = honest[:: len(honest) // _MOST_TO_JUDGE + 1]
    size, sources = problem.sources.max() + 1, problem.sources[honest]
    squares = np.bincount(sources, solution.errors(honest) ** 2, size) + _PRIOR_ROWS * common**2
    return common, np.sqrt(squares / (np.bincount(sources, minlength=size) + _PRIOR_ROWS))


def solve(problem: Problem, metric: str) -> tuple[Solution, dict[str, float], Array]:
    """The fit, the settings that were chosen for it, and each source's noise SD."""
    design, aimed, judges = problem.design, problem.aimed, problem.judges
    weights, power = np.ones(len(design)), 2 if metric == "rmse" else 1
    noise = float(np.std(problem.limits[np.isfinite(problem.limits)])) or 1e-9
    # Rows that are unlike the judges may count for less.
    groups = {"other_sources": ~aimed, "seen_rows": aimed & ~problem.unseen & problem.is_honest}
    groups = {f"share_of_{name}": rows for name, rows in groups.items() if rows.any()}
    like = ~np.any([np.zeros(len(design), bool), *groups.values()], axis=0)
    choices = dict.fromkeys(groups, _SHARES) | {"strength": _STRENGTHS}
    settings = dict.fromkeys(choices, 1.0)

    def solved(settings: dict[str, float]) -> Solution:
        shares = like + sum(settings[name] * rows for name, rows in groups.items())
        gram = own + sum(settings[name] * part for name, part in grams.items())
        return Solution(problem, weights * shares, gram, settings["strength"], noise)

    def cost(settings: dict[str, float]) -> float:
        return float(np.mean(np.abs(solved(settings).errors(judges)) ** power))

    for round_ in range(4 if metric == "mae" else 3):
        own = _gram(design[like], weights[like])
        grams = {name: _gram(design[rows], weights[rows]) for name, rows in groups.items()}
        if round_ == 1 and len(judges) >= _FEWEST_TO_TUNE:
            for name, values in choices.items():
                settings = min((settings | {name: value} for value in values), key=cost)
        solution = solved(settings)
        if round_ < 2:
            noise, by_source = _noise(solution)
        sd = by_source[problem.sources]
        sizes = np.abs(errors(design @ solution.coefficients, problem.limits)) / sd
        weights = (noise / sd) ** 2 / np.maximum(sizes / _QUADRATIC[metric], 1)
    return solution, settings, by_source
