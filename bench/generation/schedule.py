"""What each step of the training sees: its molecules, learning rate and loss weights.

All of it follows from the seed and the step's number, so a resumed training ends the same.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bench.features import Array
from bench.generation.settings import Settings

# A small set is not stretched over a whole epoch, in which it would be learned by heart.
MAX_REPEATS = 3
# Batches are cut from a pool sorted by length, so that little time goes on padding.
_BATCHES_IN_POOL = 16
_WARM_UP_STEPS = 30


@dataclass(frozen=True)
class Schedule:
    settings: Settings
    lengths: Array  # of each training molecule
    labelled: Array  # whether it has a value
    seed: int

    @property
    def shares(self) -> tuple[int, int]:
        """How many labelled and unlabelled molecules an epoch holds."""
        size, n_labelled = self.settings.epoch_size, int(self.labelled.sum())
        wanted = math.ceil(size / (1 + self.settings.unlabelled_ratio))
        labelled = min(wanted, MAX_REPEATS * n_labelled)
        return labelled, min(size - labelled, MAX_REPEATS * (len(self.labelled) - n_labelled))

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(sum(self.shares) / self.settings.batch_size)

    @property
    def steps(self) -> int:
        return self.settings.epochs * self.steps_per_epoch

    def epoch(self, number: int) -> list[Array]:
        """The positions of the molecules in each batch."""
        rng = np.random.default_rng([self.seed, number])
        kinds = np.flatnonzero(self.labelled), np.flatnonzero(~self.labelled)
        drawn = [np.resize(rng.permutation(k), n) for k, n in zip(kinds, self.shares, strict=True)]
        size = self.settings.batch_size
        batches = [
            pool[batch]
            for pool in _chunks(rng.permutation(np.concatenate(drawn)), size * _BATCHES_IN_POOL)
            for batch in by_length(self.lengths[pool], size)
        ]
        return [batches[position] for position in rng.permutation(len(batches))]

    def batches(self, first_step: int) -> Iterator[tuple[int, Array]]:
        for number in range(first_step // self.steps_per_epoch, self.settings.epochs):
            for step, batch in enumerate(self.epoch(number), number * self.steps_per_epoch):
                if step >= first_step:
                    yield step, batch

    def learning_rate(self, step: int) -> float:
        """Half a cosine in each cycle."""
        cycle = min(self.settings.learning_rate_cycle, self.settings.epochs) * self.steps_per_epoch
        high, low = self.settings.learning_rate, self.settings.final_learning_rate
        rate = low + (high - low) * (1 + math.cos(math.pi * (step % cycle) / cycle)) / 2
        return rate * min(1, (step + 1) / _WARM_UP_STEPS)

    def kl_weight(self, step: int) -> float:
        """Rises from 0 over the first half of each cycle, then holds."""
        phase = step * self.settings.kl_cycles % self.steps / self.steps
        return self.settings.kl_weight * min(1, 2 * phase)

    def property_weight(self, step: int) -> float:
        ramp = self.settings.property_ramp * self.steps
        return self.settings.property_weight * min(1, step / ramp)


def _chunks(positions: Array, size: int) -> list[Array]:
    return [positions[start : start + size] for start in range(0, len(positions), size)]


def by_length(lengths: Array, size: int) -> list[Array]:
    """Batches of positions, each holding sequences of like length."""
    return _chunks(np.argsort(lengths, kind="stable"), size)
