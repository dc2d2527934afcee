"""Learning the kernel's parameters with GPflow. The only part that needs TensorFlow."""

from typing import Any

import numpy as np

from bench.contracts import Diverged
from bench.features import Array

from ...deep import keras, require, tf
from .kernel import Kernel, min_max
from .points import Points, is_table

gpflow = require("gpflow")
check_shapes = require("check_shapes")

_LEARNING_RATE = 0.15
_LENGTHSCALE_SPREAD = 0.7  # prior SD of a log lengthscale about their mean
_NOISE_SPREAD = 1.0  # the same for the sources' log noise variances
_NOISE_FLOOR = 1e-4  # of the labels' variance; keeps duplicate rows solvable


class MinMax(gpflow.kernels.Static):  # type: ignore[name-defined]
    """The min-max similarity of counts. No gradient flows to the inputs, which are data."""

    def K(self, X: Any, X2: Any = None) -> Any:
        a, b = (np.asarray(counts).astype(np.uint16) for counts in (X, X if X2 is None else X2))
        return self.variance * min_max(a, b)


class NoiseBySource(gpflow.functions.Function):  # type: ignore[name-defined]
    """A variance for each source, whose number is the inputs' last column."""

    def __init__(self, sources: int) -> None:
        super().__init__()
        transform = gpflow.utilities.positive(_NOISE_FLOOR)
        self.variances = gpflow.Parameter(np.full(sources, 0.1), transform=transform)

    def __call__(self, X: Any) -> Any:
        return tf.gather(self.variances, tf.cast(X[..., -1:], tf.int32))


def _first_guess(points: Points) -> Kernel:
    columns = sum(part.shape[1] for part in points.parts if is_table(part))
    factors = len(points.parts)
    lengthscales = np.full(columns, 2 * np.sqrt(columns))
    return Kernel(np.full(factors, 0.6), np.full(factors, 0.6), lengthscales)


def gpflow_factors(kernel: Kernel, points: Points) -> list[tuple[Any, Any]]:
    """GPflow's constant and similarity for each part, on the parts laid side by side."""
    factors, start = [], 0
    for part, offset, variance in zip(points.parts, kernel.offsets, kernel.variances, strict=True):
        columns = slice(start, start := start + part.shape[1])
        if is_table(part):
            similarity = gpflow.kernels.Matern32(variance, kernel.lengthscales, active_dims=columns)
        else:
            similarity = MinMax(variance, active_dims=columns)
        factors.append((gpflow.kernels.Constant(offset), similarity))
    return factors


def product(factors: list[tuple[Any, Any]]) -> Any:
    return gpflow.kernels.Product([constant + similarity for constant, similarity in factors])


def _scatter(parameter: Any, spread: float) -> Any:
    logs = tf.math.log(parameter)
    return tf.reduce_sum(tf.square((logs - tf.reduce_mean(logs)) / spread)) / 2


def learn(
    points: Points,
    y: Array,
    sources: Array,
    steps: int,
    batch_size: int,
    seed: int,
    chances: Array | None = None,
) -> tuple[Kernel, Array]:
    """The kernel and each source's noise variance, by Adam on the marginal likelihood of subsets.

    Rows are drawn into a subset by their `chances`, which are equal by default.
    It runs eagerly: TensorFlow never frees all of a traced graph, so memory would grow by the fit.
    """
    with gpflow.config.as_context(gpflow.config.Config(positive_bijector="exp")):
        factors = gpflow_factors(_first_guess(points), points)
        noise = NoiseBySource(sources.max() + 1)
    model = gpflow.models.GPR(
        (np.zeros((1, 1)), np.zeros((1, 1))),
        product(factors),
        likelihood=gpflow.likelihoods.Gaussian(noise),
    )
    lengthscales = factors[0][1].lengthscales if is_table(points.parts[0]) else None
    variables = model.trainable_variables
    schedule = keras.optimizers.schedules.CosineDecay(_LEARNING_RATE, max(steps, 1))
    optimizer = keras.optimizers.legacy.Adam(schedule, beta_1=0.8, beta_2=0.95)
    rng = np.random.default_rng(seed)
    for _ in range(steps):
        batch = rng.choice(len(y), min(batch_size, len(y)), replace=False, p=chances)
        inputs = np.column_stack([*points[batch].parts, sources[batch]]).astype(float, copy=False)
        model.data = tf.constant(inputs), tf.constant(y[batch, None])
        with check_shapes.disable_check_shapes(), tf.GradientTape() as tape:
            penalty = _scatter(noise.variances, _NOISE_SPREAD)
            if lengthscales is not None:
                penalty += _scatter(lengthscales, _LENGTHSCALE_SPREAD)
            loss = model.training_loss() / len(batch) + penalty / len(y)
        if not np.isfinite(loss):
            raise Diverged("The Gaussian process's marginal likelihood is not finite")
        optimizer.apply_gradients(zip(tape.gradient(loss, variables), variables, strict=True))
    offsets, variances = np.array([[k.variance.numpy() for k in pair] for pair in factors]).T
    learned = np.empty(0) if lengthscales is None else lengthscales.numpy()
    return Kernel(offsets, variances, learned), noise.variances.numpy()
