import numpy as np
import pytest
from scipy import stats

from bench.scoring.statistics import against_best, paired_difference, repeated_measures


def equal_methods(rng, methods, n=100):
    """Errors that share the hard molecules, as real ones do."""
    return rng.normal(size=n) * 0.8 + rng.normal(size=(methods, n)) * 0.6


def test_equal_methods_are_seldom_told_apart_and_an_uncorrected_test_would_be():
    rng = np.random.default_rng(0)
    boards = [against_best(equal_methods(rng, 20), "rmse") for _ in range(60)]
    corrected = np.mean([not all(gap.tied for gap in board) for board in boards])
    uncorrected = np.mean([any(gap.interval[0] > 0 for gap in board) for board in boards])
    assert corrected <= 0.1
    assert uncorrected > 0.6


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


def test_the_paired_interval_agrees_with_scipy():
    first, second = equal_methods(np.random.default_rng(2), 2, 400) * [[1.1], [1]]

    def gap(a, b, axis):
        return np.sqrt(np.mean(a**2, axis)) - np.sqrt(np.mean(b**2, axis))

    peer = stats.bootstrap((first, second), gap, paired=True, method="percentile", random_state=0)
    ours = paired_difference(first[None], second[None], "rmse")
    assert ours.value == pytest.approx(gap(first, second, 0))
    assert ours.interval == pytest.approx(tuple(peer.confidence_interval), abs=0.006)


def test_with_two_methods_anova_and_tukey_are_the_paired_t_test():
    scores = equal_methods(np.random.default_rng(3), 2, 25) + np.array([[0.3], [0]])
    ours, peer = repeated_measures(scores), stats.ttest_rel(*scores)
    low, high = peer.confidence_interval()
    assert ours.anova_p_value == pytest.approx(peer.pvalue)
    assert ours.margin == pytest.approx((high - low) / 2, rel=1e-4)


def test_tukey_keeps_the_pairing_that_the_ordinary_test_loses():
    rng = np.random.default_rng(4)
    scores = rng.normal(1, 0.1, 25) + rng.normal(0, 0.01, (3, 25)) + np.array([[0], [0], [0.03]])
    ours = repeated_measures(scores)
    assert ours.tied.tolist() == [True, True, False]
    assert ours.effect_sizes[2] == pytest.approx(0.3, abs=0.1)
    assert stats.tukey_hsd(*scores).pvalue[0, 2] > 0.05
