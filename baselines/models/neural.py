"""How every neural network here is trained, stopped, stored and asked for predictions."""

import gc
import logging
import math
import time
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from bench.contracts import Diverged, Model
from bench.errors import InputError
from bench.features import Array, Features

from ..deep import keras, seed_everything, tf
from .bounds import errors, limits
from .settings import Count, Fraction, Positive, check_settings

log = logging.getLogger(__name__)

Batch = tuple[Array, ...]

_SECONDS_BETWEEN_LOG_LINES = 30
_STEPS_BETWEEN_SNAPSHOTS = 10
_AVERAGING_POWER = 8  # the average then leans on about the last tenth of the training so far
_LEAST_PATIENCE = 40  # in steps: an epoch of a small training set is only one or two
_HOPELESS_ERROR = 100  # in standard deviations of the labels


@dataclass(kw_only=True, eq=False, repr=False)
class NeuralModel(Model):
    """Adam on standardised labels, keeping the epoch that does best on held-back training rows.

    A fitted model holds NumPy arrays and nothing of TensorFlow's, so it pickles as it is.
    """

    learns_bounds = True

    learning_rate: Positive = 0.001
    batch_size: Count = 100
    loss: Literal["mse", "mae"] = "mse"
    epochs: Count = 200
    # Stop when the last `patience` epochs cut the best error by no more than this share.
    min_gain: Fraction = 0.005
    patience: Count = 10
    validation_fraction: Annotated[Fraction, Field(gt=0)] = 0.1
    random_state: int = 0

    @abstractmethod
    def new_network(self) -> Any:
        """A Keras layer that takes a batch, and gives one value for each molecule."""

    @abstractmethod
    def encode(self, X: Features) -> Array:
        """One item for each row: all the work that need not be done again in each epoch."""

    @abstractmethod
    def collate(self, items: Array) -> Batch:
        """The network's input. Only the first axis of an array may differ between batches."""

    def adapt(self, X: Features) -> None:
        """Learn from the training rows what `encode` and `new_network` need."""

    def shares_of_batch(self, X: Features) -> Array:
        """How much of a batch each row fills when predicting."""
        return np.full(len(X), 1 / 4096)

    def fit(self, X: Features, y: Array) -> Self:
        check_settings(self)
        if len(X) < 2:
            raise InputError("A network needs at least 2 training rows, one of them to validate")
        self.adapt(X)
        self.centre_, self.scale_ = float(np.mean(y)), float(np.std(y)) or 1.0
        try:
            self._train(X, ((limits(X, y) - self.centre_) / self.scale_).astype(np.float32))
        finally:
            gc.collect()  # a traced step is a large cycle, which Python is slow to notice
        return self

    def predict(self, X: Features) -> Array:
        if not len(X):
            return np.empty(0)
        return _outputs(self.fitted_network(X), self.batches(X)) * self.scale_ + self.centre_

    def batches(self, X: Features) -> Iterator[Batch]:
        """The rows in order, in batches of bounded memory."""
        starts = np.flatnonzero(np.diff(np.floor(np.cumsum(self.shares_of_batch(X))))) + 1
        for positions in np.split(np.arange(len(X)), starts):
            yield self.collate(self.encode(X[positions]))

    def fitted_network(self, X: Features) -> Any:
        network = self.new_network()
        network(next(self.batches(X[:1])))  # Keras makes the weights at the first call
        network.set_weights(self.weights_)
        return network

    def _train(self, X: Features, targets: Array) -> None:
        seed_everything(self.random_state)
        random = np.random.default_rng(self.random_state)
        n_held = min(math.ceil(self.validation_fraction * len(X)), len(X) - 1)
        held, kept = np.split(random.permutation(len(X)), [n_held])
        validation = list(self.batches(X[held]))
        trainer = Trainer(self, self.encode(X[kept]), targets[kept])
        patience = max(self.patience, math.ceil(_LEAST_PATIENCE / trainer.steps_in_epoch))
        best_error, best_epoch, logged = math.inf, 0, time.monotonic()
        bests: list[float] = []
        for epoch in range(1, self.epochs + 1):
            trainer.run_epoch(random)
            residuals = errors(trainer.predict_averaged(validation), targets[held])
            error = float(np.sqrt(np.mean(residuals**2)))
            if not math.isfinite(error):
                raise _diverged(f"its values were not finite in epoch {epoch}")
            if error < best_error:
                best_error, best_epoch, self.weights_ = error, epoch, trainer.average
            if time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES:
                log.info("Epoch %d: validation RMSE %.4g", epoch, error * self.scale_)
                logged = time.monotonic()
            if self.on_epoch:
                self.on_epoch(epoch, error * self.scale_)
            bests.append(best_error)
            if epoch > patience and best_error >= (1 - self.min_gain) * bests[-1 - patience]:
                break
        if best_error > _HOPELESS_ERROR:
            raise _diverged(f"its best validation RMSE was {best_error * self.scale_:.3g}")
        self.notes_ = {
            "best_epoch": best_epoch,
            "epochs_run": epoch,
            "validation_rows": n_held,
            "validation_rmse": best_error * self.scale_,
        }


class Trainer:
    """A network in training, and a running average of its weights.

    The average predicts better than the weights of any one step, and its error falls smoothly, so
    that a short patience does not stop on noise. `targets` are each item's two `limits`.
    """

    def __init__(self, model: NeuralModel, items: Array, targets: Array) -> None:
        self.model, self.items, self.targets = model, items, targets
        self.steps_in_epoch = math.ceil(len(items) / model.batch_size)
        self.network = model.new_network()
        example = model.collate(items[:1])
        self.network(example)
        self.step = self._compile_step(example)
        self.average: list[Array] = self.network.get_weights()
        self.snapshots = 0

    def _compile_step(self, example: Batch) -> Any:
        """Traced once, for batches of any size."""
        network, weights = self.network, self.network.trainable_weights
        loss = keras.losses.get(self.model.loss)
        # The legacy Adam updates a weight in one fused operation.
        optimizer = keras.optimizers.legacy.Adam(self.model.learning_rate)

        def descend(gradients: Any) -> None:
            # Aggregating registers a gradient function, which keeps the trace alive for good.
            pairs = zip(gradients, weights, strict=True)
            optimizer.apply_gradients(pairs, experimental_aggregate_gradients=False)

        def step(batch: Any, targets: Any) -> None:
            with tf.GradientTape() as tape:
                outputs = network(batch, training=True)
                nearest = tf.clip_by_value(tf.stop_gradient(outputs), targets[:, 0], targets[:, 1])
                error = loss(nearest, outputs)
            descend(tape.gradient(error, weights))

        # A step of zero makes Adam's variables. Making them in the trace would cost a second one.
        descend(map(tf.zeros_like, weights))
        optimizer.iterations.assign(0)
        shapes = tuple(tf.TensorSpec((None, *part.shape[1:]), part.dtype) for part in example)
        return tf.function(step, autograph=False).get_concrete_function(
            shapes, tf.TensorSpec([None, 2])
        )

    def run_epoch(self, random: np.random.Generator) -> None:
        # Batches of nearly equal size: a last one of a few rows would upset batch normalisation.
        batches = np.array_split(random.permutation(len(self.items)), self.steps_in_epoch)
        for steps_done, rows in enumerate(batches, 1):
            self.step(self.model.collate(self.items[rows]), self.targets[rows])
            if (len(batches) - steps_done) % _STEPS_BETWEEN_SNAPSHOTS == 0:
                self._update_average()

    def _update_average(self) -> None:
        """Polynomial-decay averaging (Shamir and Zhang 2013)."""
        self.snapshots += 1
        rate = (_AVERAGING_POWER + 1) / (_AVERAGING_POWER + self.snapshots)
        pairs = zip(self.average, self.network.get_weights(), strict=True)
        with np.errstate(invalid="ignore", over="ignore"):  # divergence is reported by the caller
            self.average = [mean + rate * (weight - mean) for mean, weight in pairs]

    def predict_averaged(self, batches: list[Batch]) -> Array:
        current = self.network.get_weights()
        self.network.set_weights(self.average)
        outputs = _outputs(self.network, batches)
        self.network.set_weights(current)
        return outputs


def _outputs(network: Any, batches: Iterable[Batch]) -> Array:
    outputs = [network(batch, training=False).numpy() for batch in batches]
    return np.concatenate(outputs, dtype=np.float64)


def _diverged(symptom: str) -> Diverged:
    return Diverged(f"Training diverged: {symptom}. Try a lower model.learning_rate.")
