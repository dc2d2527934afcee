"""The shipped network, adapted to a training set by a new last layer."""

from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import linalg
from sklearn.cluster import kmeans_plusplus

from bench.contracts import Model
from bench.dataset import ALSO, SEEN
from bench.errors import InputError, Unsuitable, unknown_name
from bench.features import Array, Features

from ..pretrained.heads import HEADS
from ..pretrained.layer import PROPERTIES, Layer, Start, divided, nearness
from ..pretrained.regression import Problem, solve
from .bounds import limits
from .ensemble import convex_weights, sources_of

BLOCK = "pretrained"
# Prior variances, as shares of the noise's.
_OF_PROPERTIES, _OF_EMBEDDING, _OF_CENTRES, _OF_SOURCE, _OF_OFFSET = 0.15, 0.15, 1.0, 0.05, 100.0
_REACH = 0.4  # of the embeddings' root mean square distance from their mean
_FEWEST_FOR_A_COLUMN = 10
_MOST_SOURCES = 20
_KNOTS, _ROWS_FOR_A_KNOT, _SMALLEST_SIZE = 5, 60, 0.2
# As weights of the properties: each head, none at all, and the general solubility equation of Jain
# and Yalkowsky, which goes on falling where the heads have seen too little.
_EQUATION = [{"logp": -1, "melting_point": -0.01}.get(name, 0) for name in PROPERTIES]
_STARTS = np.column_stack(
    [np.eye(len(PROPERTIES), len(HEADS)), np.zeros(len(PROPERTIES)), _EQUATION]
)


def _centres(embedding: Array, count: int, seed: int) -> Array:
    """Means of neighbouring molecules, spread over all of them."""
    distinct = np.unique(embedding, axis=0).astype(np.float32)
    if len(distinct) <= count:
        return np.asarray(distinct)
    seeds, _ = kmeans_plusplus(distinct, count, random_state=seed, n_local_trials=1)
    closest = np.argmin((seeds**2).sum(1) - 2 * distinct @ seeds.T, axis=1)
    return np.asarray(pd.DataFrame(distinct).groupby(closest).mean(), np.float32)


class _Basis:
    """The columns that all targets share, scaled so that each coefficient's prior variance is 1."""

    def __init__(self, features: Array, count: int, seed: int) -> None:
        self.properties, embedding = divided(features)
        radius = float(np.sqrt(embedding.var(axis=0).sum())) or 1.0
        self.centres, self.reach = _centres(embedding, count, seed), _REACH * radius
        centres = self.centres.astype(float)
        # Nyström's approximation of a Gaussian process with this kernel.
        among = nearness(centres, centres, self.reach) + 1e-4 * np.eye(len(centres))
        self.whitening = np.sqrt(_OF_CENTRES) * linalg.inv(linalg.cholesky(among))
        spread = self.properties.std(axis=0).clip(min=0.1) * np.sqrt(len(PROPERTIES))
        self.factors = np.append(
            np.sqrt(_OF_PROPERTIES) / spread,
            np.full(embedding.shape[1], np.sqrt(_OF_EMBEDDING) / radius),
        )
        linear = np.hstack([self.properties, embedding])
        self.means = linear.mean(axis=0)
        local = nearness(embedding, centres, self.reach) @ self.whitening
        constant = np.full(len(linear), np.sqrt(_OF_OFFSET))
        self.columns = np.column_stack([constant, (linear - self.means) * self.factors, local])

    def layer(self, start: Start, coefficients: Array) -> Layer:
        constant, linear, local = np.split(coefficients, [1, 1 + len(self.factors)])
        linear = linear * self.factors
        intercept = float(constant[0] * np.sqrt(_OF_OFFSET) - linear @ self.means)
        weights = linear[: len(PROPERTIES)], linear[len(PROPERTIES) :], self.whitening @ local
        return Layer(start, intercept, *weights, self.centres, self.reach)


def _start(properties: Array, y: Array, knots: int) -> Start:
    """The mix of `_STARTS` that is nearest to the labels."""
    weights = np.zeros(len(PROPERTIES))
    if len(y) > 2:
        misses = properties @ _STARTS - y[:, None]
        weights = _STARTS @ convex_weights(misses - misses.mean(axis=0))
    values = properties @ weights
    intercept = float(np.mean(y - values))
    values, sizes = values + intercept, np.abs(y - values - intercept)
    parts = np.array_split(np.argsort(values), np.clip(len(y) // _ROWS_FOR_A_KNOT, 1, knots))
    places, typical = (np.array([each[part].mean() for part in parts]) for each in (values, sizes))
    typical = typical / typical.mean() if typical.any() else typical + 1
    return Start(intercept, weights, places, typical.clip(min=_SMALLEST_SIZE))


class Multitask(Model):
    """Starts from the heads that suit the labels, and learns what they leave from the embedding.

    Each source but the trusted ones gets an offset, slopes and a noise of its own. So do the rows
    that the network has seen, on which its heads are too good. Each `also:` column gets a layer
    too, and its prediction informs the target's.
    """

    learns_bounds = True

    def __init__(self, centres: int = 1024, metric: str = "rmse", random_state: int = 0) -> None:
        self.centres = centres
        self.metric = metric
        self.random_state = random_state

    @staticmethod
    def _features(X: Features) -> Array:
        if BLOCK not in (block.name for block in X.blocks):
            raise Unsuitable(f"The multitask model needs the featurizer {BLOCK}")
        return X.named([BLOCK]).blocks[0].values

    def fit(self, X: Features, y: Array) -> Self:
        if self.metric not in ("rmse", "mae"):
            raise unknown_name("metric", self.metric, ["rmse", "mae"])
        if self.centres < 1:
            raise InputError("The multitask model needs at least 1 centre.")
        basis = _Basis(self._features(X), self.centres, self.random_state)
        everywhere = np.ones(len(X), bool)
        aimed = np.asarray(X.rows.get("trusted", everywhere), bool)
        aimed = aimed if aimed.any() else everywhere
        sources, names = pd.factorize(pd.Series(sources_of(X)))
        unseen = ~np.asarray(X.rows.get(SEEN, ~everywhere), bool)
        shared = basis.columns.shape[1]
        plain = Problem(basis.columns, np.arange(shared) > 0, limits(X, y), sources, aimed, unseen)

        self.also_, hints = self._fit_also(X.rows, basis, plain)
        judges = plain.judges
        start = _start(basis.properties[judges], y[judges], _KNOTS)
        begun, size = start(basis.properties)
        line = basis.columns[:, : 1 + len(PROPERTIES)]
        scale = np.append(1, np.full(len(PROPERTIES), np.sqrt(_OF_SOURCE / _OF_PROPERTIES)))
        others = pd.Series(sources[~aimed]).value_counts().index[:_MOST_SOURCES]
        departures = [line * scale * (~aimed & (sources == each))[:, None] for each in others]
        if plain.is_honest and not unseen.all():
            departures.append(3 * line * ~unseen[:, None])
        design = np.column_stack([basis.columns, *(hint for hint, _ in hints), *departures])
        problem = replace(
            plain,
            design=design,
            scaled=np.append(plain.scaled, np.zeros(design.shape[1] - shared, bool)),
            limits=(plain.limits - begun[:, None]) / size[:, None],
        )
        solution, settings, noise = solve(problem, self.metric)

        coefficients = solution.coefficients[:shared].copy()
        for (_, own), weight in zip(hints, solution.coefficients[shared:], strict=False):
            coefficients += weight * own
        self.layer_ = basis.layer(start, coefficients)
        honest = np.flatnonzero(aimed & unseen)
        self.out_of_fold_ = honest, begun[honest] + size[honest] * solution.left_out(honest)
        mix = zip(PROPERTIES, start.weights.round(4).tolist(), strict=True)
        self.notes_ = settings | {
            "start": {name: weight for name, weight in mix if weight},
            "noise_sd": dict(zip(names, noise.tolist(), strict=True)),
        }
        return self

    def _fit_also(
        self, rows: pd.DataFrame, basis: _Basis, plain: Problem
    ) -> tuple[dict[str, Layer], list[tuple[Array, Array]]]:
        """Each column's layer. Then what that adds to its start: by row, and as coefficients."""
        layers, hints = {}, []
        for name in rows.columns[rows.columns.str.startswith(ALSO)]:
            known = np.flatnonzero(rows[name].notna())
            labels = rows[name].to_numpy(float)[known]
            if len(known) < _FEWEST_FOR_A_COLUMN or not np.ptp(labels):
                continue
            start = _start(basis.properties[known], labels, knots=1)
            left = labels - start(basis.properties[known])[0]
            solution, _, _ = solve(plain.rows(known, np.column_stack([left, left])), "rmse")
            layers[name] = basis.layer(start, solution.coefficients)
            values = basis.columns @ solution.coefficients
            # A new molecule has no such measurement, so no row may gain from its own.
            values[known] = solution.left_out(np.arange(len(known)))
            spread = left.std() or 1.0
            hints.append((values / spread, solution.coefficients / spread))
        return layers, hints

    def predict(self, X: Features) -> Array:
        return self.layer_(self._features(X))

    def extra_columns(self, X: Features, prediction: Array) -> pd.DataFrame:
        values = {name: layer(self._features(X)) for name, layer in self.also_.items()}
        return pd.DataFrame(values, X.rows.index)

    def estimate_memory(self, n_rows: int, n_columns: int) -> float:
        return 40.0 * n_rows * (n_columns + min(self.centres, n_rows))
