import numpy as np
import pytest

from bench.generation.request import configuration
from bench.generation.schedule import MAX_REPEATS, Schedule
from bench.generation.settings import Settings


def schedule_of(n_labelled, n_unlabelled, **changes):
    settings = Settings(**configuration()["presets"]["paper"] | {"epoch_size": 21_000} | changes)
    labelled = np.arange(n_labelled + n_unlabelled) < n_labelled
    lengths = np.random.default_rng(0).integers(5, 80, len(labelled))
    return Schedule(settings, lengths, labelled, seed=0)


def test_an_epoch_has_the_ratio_and_little_padding():
    schedule = schedule_of(1000, 50_000)
    batches = schedule.epoch(0)
    drawn = np.concatenate(batches)
    assert len(batches) == schedule.steps_per_epoch
    assert (len(set(drawn)), schedule.labelled[drawn].sum()) == (21_000, 1000)
    padded = sum(len(batch) * schedule.lengths[batch].max() for batch in batches)
    assert padded < 1.1 * schedule.lengths[drawn].sum()
    assert set(np.concatenate(schedule.epoch(1))) != set(drawn)


@pytest.mark.parametrize("n_unlabelled", [0, 10, 50_000])
def test_a_small_set_is_repeated_only_a_few_times(n_unlabelled):
    drawn = np.concatenate(schedule_of(30, n_unlabelled).epoch(0))
    assert np.bincount(drawn).max() == MAX_REPEATS


def test_the_annealing_follows_the_paper():
    schedule = schedule_of(1000, 50_000)
    cycle = 15 * schedule.steps_per_epoch
    assert schedule.learning_rate(cycle - 1) == pytest.approx(1e-7, rel=0.2)
    assert schedule.learning_rate(cycle) == pytest.approx(1e-2)
    kl = [schedule.kl_weight(step) for step in (0, cycle // 4, cycle - 1, cycle, 3 * cycle - 1)]
    assert kl == pytest.approx([0, 0.15, 0.3, 0, 0.3], abs=0.001)
    ramp = [schedule.property_weight(step) for step in (0, cycle, 3 * cycle)]
    assert ramp == pytest.approx([0, 1 / 3, 1])
