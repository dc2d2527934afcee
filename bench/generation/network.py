"""The autoencoder: a GRU encoder, a GRU decoder, and a property head on the latent vector."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from bench.baselines.deep import keras, tf
from bench.features import Array
from bench.generation.schedule import by_length
from bench.generation.settings import Settings
from bench.generation.tokens import END, PAD, START, UNKNOWN, pad

Tensor = Any
TOKENS = tf.TensorSpec([None, None], tf.int32)
VALUES = tf.TensorSpec([None], tf.float32)
_BATCH = 256
# No Python branch here depends on a tensor, so AutoGraph's slow rewriting is not needed.
compiled = partial(tf.function, autograph=False)


def _dropout(inputs: Tensor, rate: float, seed: Tensor | None, stream: int) -> Tensor:
    if seed is None or not rate:
        return inputs
    return tf.nn.experimental.stateless_dropout(inputs, rate, tf.random.fold_in(seed, stream))


class Autoencoder(tf.Module):
    """Noise comes from a `seed` argument, never from hidden state. Without one there is none."""

    def __init__(self, settings: Settings, n_tokens: int) -> None:
        super().__init__()
        layers = keras.layers
        self.settings = settings
        self.embedding = layers.Embedding(n_tokens, settings.embedding)
        self.encoder = layers.GRU(settings.encoder_units, return_sequences=True)
        self.to_mean = layers.Dense(settings.latent)
        self.to_log_variance = layers.Dense(settings.latent)
        self.to_states = layers.Dense(settings.decoder_layers * settings.decoder_units, "tanh")
        self.decoder = [
            layers.GRU(settings.decoder_units, return_sequences=True, return_state=True)
            for _ in range(settings.decoder_layers)
        ]
        self.to_logits = layers.Dense(n_tokens)
        hidden = [layers.Dense(settings.head_units, "relu") for _ in range(2)]
        self.head = keras.Sequential([*hidden, layers.Dense(1)])
        self.losses(tf.constant([[END]]), tf.zeros(1))  # creates the weights

    def _posterior(self, tokens: Tensor, seed: Tensor | None = None) -> tuple[Tensor, Tensor]:
        # Padding follows the molecule, so it reaches none of the states that are read here.
        states = self.encoder(self.embedding(tokens))
        present = tf.cast(tokens != PAD, tf.float32)[..., None]
        last = tf.reduce_sum(states * tf.cast(tokens == END, tf.float32)[..., None], axis=1)
        average = tf.reduce_sum(states * present, axis=1) / tf.reduce_sum(present, axis=1)
        summary = _dropout(tf.concat([last, average], 1), self.settings.encoder_dropout, seed, 0)
        return self.to_mean(summary), self.to_log_variance(summary)

    def _first_states(self, latent: Tensor) -> Tensor:
        return tf.split(self.to_states(latent), self.settings.decoder_layers, axis=1)

    def _next_logits(
        self, previous: Tensor, latent: Tensor, states: Tensor, seed: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        repeated = tf.tile(latent[:, None], [1, tf.shape(previous)[1], 1])
        signal = tf.concat([self.embedding(previous), repeated], axis=2)
        new_states = []
        for number, (layer, state) in enumerate(zip(self.decoder, states, strict=True), 1):
            signal, new_state = layer(signal, initial_state=state)
            signal = _dropout(signal, self.settings.decoder_dropout, seed, number)
            new_states.append(new_state)
        return self.to_logits(signal), new_states

    def losses(self, tokens: Tensor, values: Tensor, seed: Tensor | None = None) -> Tensor:
        """For each molecule: reconstruction and KL in nats, and the head's error.

        The error is 0 where the value is NaN, so unlabelled molecules leave the head alone.
        """
        mean, log_variance = self._posterior(tokens, seed)
        latent = mean
        if seed is not None:
            latent += tf.exp(log_variance / 2) * tf.random.stateless_normal(tf.shape(mean), seed)
        previous = tf.pad(tokens[:, :-1], [[0, 0], [1, 0]], constant_values=START)
        logits, _ = self._next_logits(previous, latent, self._first_states(latent), seed)
        surprise = tf.nn.sparse_softmax_cross_entropy_with_logits(tokens, logits)
        reconstruction = tf.reduce_sum(surprise * tf.cast(tokens != PAD, tf.float32), axis=1)
        kl = tf.reduce_sum(tf.exp(log_variance) + mean**2 - 1 - log_variance, axis=1) / 2
        error = tf.where(tf.math.is_nan(values), 0.0, self.head(latent)[:, 0] - values)
        return reconstruction, kl, error

    @compiled(input_signature=[TOKENS])
    def _encode_batch(self, tokens: Tensor) -> Tensor:
        mean, log_variance = self._posterior(tokens)
        return tf.stack([mean, tf.exp(log_variance / 2)])

    def encode(self, sequences: Sequence[Array]) -> tuple[Array, Array]:
        """The mean and the SD of each molecule's latent vector."""
        encoded = np.empty((2, len(sequences), self.settings.latent), np.float32)
        for batch in by_length(np.array([len(sequence) for sequence in sequences]), _BATCH):
            encoded[:, batch] = self._encode_batch(pad([sequences[p] for p in batch]))
        return encoded[0], encoded[1]

    def predict(self, latent: Array) -> Array:
        """The head's standardised value for each latent vector."""
        return np.asarray(self.head(latent.astype(np.float32)), float)[:, 0]

    @compiled(reduce_retracing=True)
    def _advance(self, tokens: Tensor, latent: Tensor, states: Tensor) -> Tensor:
        return self._next_logits(tokens[:, None], latent, states)

    def decode(self, latent: Array, temperature: float, rng: np.random.Generator) -> Array:
        """One drawn token sequence for each latent vector. One that runs too long has no END."""
        tokens = np.full((len(latent), self.settings.max_tokens + 1), PAD, np.int32)
        for start in range(0, len(latent), _BATCH):
            rows = tokens[start : start + _BATCH]
            vectors = tf.constant(latent[start : start + _BATCH], tf.float32)
            states, drawn = self._first_states(vectors), np.full(len(rows), START, np.int32)
            for position in range(rows.shape[1]):
                logits, states = self._advance(drawn, vectors, states)
                scores = logits.numpy()[:, 0]
                scores[:, [PAD, START, UNKNOWN]] = -np.inf
                # The largest logit under Gumbel noise is a draw from the softmax.
                scores += temperature * rng.gumbel(size=scores.shape)
                rows[:, position] = drawn = scores.argmax(axis=1).astype(np.int32)
                if (rows == END).any(axis=1).all():
                    break
        return tokens
