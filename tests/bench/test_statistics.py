import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from bench.scoring.overall import Overall, SetErrors
from bench.scoring.statistics import (
    against_best,
    paired_difference,
    paired_differences,
    repeated_measures,
)

simulation = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("simulation.py"))))
equal_methods = simulation.equal_methods


@pytest.mark.parametrize(
    ("n", "tails", "least"),
    [(32, "heavy", 0.90), (100, "heavy", 0.93), (32, "normal", 0.94), (100, "normal", 0.94)],
)
def test_the_rmse_interval_keeps_its_coverage(n, tails, least):
    assert least <= simulation.rmse_covered(1500, n, tails) <= 0.98


@pytest.mark.parametrize(("n", "tails"), [(32, "normal"), (100, "heavy")])
def test_equal_methods_are_seldom_called_worse(n, tails):
    assert simulation.called_worse(300, n, tails=tails)[0] <= 0.08


@pytest.mark.parametrize("protocol", ["5 x 5", "nested"])
def test_equal_methods_seldom_validate_worse(protocol):
    assert simulation.validated_worse(300, protocol)[0] <= 0.08


def test_equal_methods_are_seldom_ranked_worse():
    sets = [(32, "rmse"), (100, "rmse"), (200, "mae")]
    called_worse, _, covered = simulation.ranked_worse(200, sets, methods=8)
    assert called_worse <= 0.08 and covered >= 0.92


def test_a_method_that_is_a_tenth_worse_is_found_with_1000_molecules():
    assert simulation.called_worse(40, 1000, worse=1.1)[1] >= 0.85
    assert simulation.validated_worse(40, "nested", 1000, worse=1.1)[1] >= 0.75


@pytest.mark.parametrize("metric", ["rmse", "mae"])
def test_pairing_finds_a_small_steady_loss_and_not_a_larger_noisy_one(metric):
    rng = np.random.default_rng(1)
    best, other = (errors / np.mean(errors**2) ** 0.5 for errors in rng.normal(size=(2, 100)))
    errors = np.array([1.03 * best, best, 1.12 * other, best, 3 * other])
    gaps = against_best(errors, metric)
    assert [gap.tied for gap in gaps] == [False, True, True, True, False]
    assert gaps == against_best(errors, metric)
    assert 0 < gaps[0].value < gaps[2].value


def test_one_method_or_one_molecule_is_no_error():
    assert against_best(np.ones((1, 5)), "rmse")[0].tied
    assert all(gap.tied for gap in against_best(np.zeros((3, 1)), "mae"))


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_ties_do_not_depend_on_the_size_of_the_unit_or_on_a_wild_entry(scale):
    errors = equal_methods(np.random.default_rng(5), 4, 200) * [[1], [1], [1.1], [1.6]]
    errors[1] = errors[0] * (1 + 1e-11)
    plain = against_best(errors, "rmse")
    assert [gap.tied for gap in plain] == [True, True, True, False]
    scaled = [gap.p_value for gap in against_best(scale * errors, "rmse")]
    assert scaled == pytest.approx([gap.p_value for gap in plain], abs=0.002)
    wild = against_best(np.vstack([errors, np.full(200, 1e29)]), "rmse")
    assert [gap.tied for gap in wild] == [True, True, True, False, False]


def test_a_pair_is_scipys_paired_t_test_on_the_losses():
    first, second = equal_methods(np.random.default_rng(2), 2, 400) * [[1.1], [1]]
    peer = stats.ttest_rel(first**2, second**2)
    scores = np.mean(first**2) ** 0.5, np.mean(second**2) ** 0.5
    ours = paired_difference(first, second, "rmse")
    assert (ours.value, ours.p_value) == pytest.approx((scores[0] - scores[1], peer.pvalue))
    assert ours.interval == pytest.approx(np.divide(peer.confidence_interval(), sum(scores)))
    assert paired_differences(first, second[None], "rmse")[0] == pytest.approx(
        [ours.value, *ours.interval, ours.p_value, ours.needed(400)]
    )


def test_as_many_molecules_as_are_said_to_be_needed_settle_it_four_times_in_five():
    def pair(rng, n):
        return paired_difference(*equal_methods(rng, 2, n) * [[1.1], [1]], "mae")

    needed = pair(np.random.default_rng(0), 400_000).needed(400_000)
    settled = simulation.rate(500, lambda rng: not pair(rng, needed).tied)
    assert settled == pytest.approx(0.8, abs=0.06)


def test_a_set_that_is_counted_twice_adds_no_certainty():
    errors = equal_methods(np.random.default_rng(6), 2, 300) * [[1.1], [1]]
    one = SetErrors(errors, "rmse", range(300))
    once, twice = Overall([one]).log_ratio(), Overall([one, one]).log_ratio()
    assert twice.interval == pytest.approx(once.interval)
    assert once.p_value == pytest.approx(paired_difference(*errors, "rmse").p_value)


def test_resamples_get_nadeau_and_bengios_correction():
    scores = equal_methods(np.random.default_rng(3), 2, 25) + np.array([[0.3], [0]])
    low, high = stats.ttest_rel(*scores).confidence_interval()
    margin = (high - low) / 2 * (1 + 25 * 0.2 / 0.8) ** 0.5
    assert repeated_measures(scores, 0.2).margins[0] == pytest.approx(margin)


def test_resamples_keep_the_pairing_that_an_ordinary_test_loses():
    rng = np.random.default_rng(4)
    scores = rng.normal(1, 0.1, 25) + rng.normal(0, 0.01, (3, 25)) + np.array([[0], [0], [0.03]])
    ours = repeated_measures(scores, 0.2)
    assert ours.tied.tolist() == [True, True, False]
    assert ours.effect_sizes[2] == pytest.approx(0.3, abs=0.1)
    assert stats.tukey_hsd(*scores).pvalue[0, 2] > 0.05
