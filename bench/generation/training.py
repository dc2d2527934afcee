"""Training with checkpoints: an interrupted one goes on, and a finished one is only loaded."""

import hashlib
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from bench.baselines.deep import keras, seed_everything, tf
from bench.contracts import Diverged
from bench.features import Array
from bench.generation.network import TOKENS, VALUES, Autoencoder, Tensor, compiled
from bench.generation.schedule import Schedule, by_length
from bench.generation.settings import Settings
from bench.generation.tokens import Examples
from bench.runtime import cache
from bench.runtime.provenance import fingerprint

CHECKPOINT_SECONDS = 60.0
_MAX_GRADIENT_NORM = 20.0
log = logging.getLogger(__name__)


@dataclass
class Progress:
    step: int = 0
    cpu_seconds: float = 0.0
    history: list[dict[str, float]] = field(default_factory=list)  # on validation rows, by epoch


class Training:
    def __init__(
        self, settings: Settings, n_tokens: int, train: Examples, validation: Examples, seed: int
    ) -> None:
        seed_everything(seed)
        self.train, self.validation = train, validation
        self.schedule = Schedule(settings, train.lengths, ~np.isnan(train.values), seed)
        self.network = Autoencoder(settings, n_tokens)
        self.weights = self.network.trainable_variables
        self.optimizer = keras.optimizers.Adam(
            global_clipnorm=_MAX_GRADIENT_NORM, jit_compile=False
        )
        self.optimizer.build(self.weights)
        self.progress = Progress()
        self.checkpoint = _checkpoint_path(settings, n_tokens, seed, train, validation)

    def run(self) -> None:
        with cache.lock(self.checkpoint):
            self._load()
            saved = time.monotonic()
            for step, batch in self.schedule.batches(self.progress.step):
                started = time.process_time()
                self.take_step(step, batch)
                self.progress.step = step + 1
                epoch_ended = self.progress.step % self.schedule.steps_per_epoch == 0
                if epoch_ended:
                    self._validate()
                self.progress.cpu_seconds += time.process_time() - started
                if epoch_ended or time.monotonic() - saved > CHECKPOINT_SECONDS:
                    self._save()
                    saved = time.monotonic()

    def take_step(self, step: int, batch: Array) -> float:
        schedule = self.schedule
        labelled, unlabelled = schedule.shares
        # Unlabelled molecules add zeros to the head's mean loss. This makes up for them.
        property_weight = schedule.property_weight(step) * (labelled + unlabelled) / labelled
        self.optimizer.learning_rate.assign(schedule.learning_rate(step))
        weights = np.array([schedule.kl_weight(step), property_weight], np.float32)
        seed = np.array([schedule.seed, step], np.int64)
        loss = float(self._descend(*self.train.batch(batch), weights, seed))
        if not np.isfinite(loss):
            raise Diverged(f"The autoencoder diverged at step {step}. Lower its learning_rate.")
        return loss

    @compiled(input_signature=[TOKENS, VALUES, VALUES, tf.TensorSpec([2], tf.int64)])
    def _descend(self, tokens: Tensor, values: Tensor, weights: Tensor, seed: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            reconstruction, kl, error = self.network.losses(tokens, values, seed)
            loss = tf.reduce_mean(reconstruction + weights[0] * kl + weights[1] * error**2)
        gradients = [tf.convert_to_tensor(g) for g in tape.gradient(loss, self.weights)]
        self.optimizer.apply_gradients(zip(gradients, self.weights, strict=True))
        return loss

    @compiled(input_signature=[TOKENS, VALUES])
    def _evaluate(self, tokens: Tensor, values: Tensor) -> Tensor:
        return tf.stack(self.network.losses(tokens, values))

    def _validate(self) -> None:
        settings = self.schedule.settings
        batches = by_length(self.validation.lengths, settings.batch_size)
        reconstruction, kl, error = np.hstack(
            [self._evaluate(*self.validation.batch(batch)) for batch in batches]
        ).astype(float)
        loss = reconstruction + settings.kl_weight * kl + settings.property_weight * error**2
        terms = {"loss": loss, "reconstruction": reconstruction, "kl": kl, "mae": np.abs(error)}
        means = {name: float(term.mean()) for name, term in terms.items()}
        self.progress.history.append(means)
        log.info(
            "Epoch %d of %d, on validation rows: reconstruction %.1f, KL %.1f, MAE %.3f SD",
            *(len(self.progress.history), settings.epochs),
            *(means["reconstruction"], means["kl"], means["mae"]),
        )

    @property
    def _variables(self) -> list[Tensor]:
        return [*self.weights, *self.optimizer.variables]

    def _save(self) -> None:
        arrays = [variable.numpy() for variable in self._variables]
        cache.store(self.checkpoint, value=(self.progress, arrays))

    def _load(self) -> None:
        with suppress(KeyError):
            self.progress, arrays = cache.load(self.checkpoint)
            for variable, array in zip(self._variables, arrays, strict=True):
                variable.assign(array)
            log.info("Found a checkpoint at step %d of %d", self.progress.step, self.schedule.steps)


def _checkpoint_path(settings: Settings, n_tokens: int, seed: int, *data: Examples) -> Path:
    content = [
        hashlib.sha256(np.concatenate([*part.tokens, part.values]).tobytes()).hexdigest()
        for part in data
    ]
    key = cache.digest(settings.model_dump(), n_tokens, seed, content, fingerprint(__name__).key)
    return cache.cache_dir() / "generators" / f"{key[:24]}.zip"
