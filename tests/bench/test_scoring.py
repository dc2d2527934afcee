import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import r2_score

from bench.dataset import Dataset, Subset, TaskInfo
from bench.errors import InputError
from bench.scoring import bootstrap_counts, score, score_mean, score_unseen, score_values

TASK = TaskInfo(
    name="t",
    title="T",
    quantity="q",
    unit="log",
    tolerance=0.5,
    subsets={"low": Subset(label="Low", low=1, high=2), "empty": Subset(label="E", low=8, high=9)},
)
TEST = Dataset("t", "T", pd.DataFrame({"smiles": "C", "value": [1.0, 2.0, 3.0, 4.0]}, list("abcd")))


def test_scores_of_a_worked_example_joined_by_id():
    predictions = pd.DataFrame({"prediction": [4.0, 2.0, 3.0, 1.5], "std": 0.5}, list("dcba"))
    scores, subsets = score(predictions, TEST, TASK)
    expected = {"n": 4, "rmse": 0.75, "mae": 0.625, "bias": 0.125, "r2": 0.55, "within": 50}
    assert scores.model_dump(include=set(expected)) == pytest.approx(expected)
    assert (scores.spearman, scores.coverage) == pytest.approx((0.8, 50))
    assert list(subsets) == ["low"]
    assert (subsets["low"].n, subsets["low"].bias) == (2, 0.75)


@given(st.integers(0, 999), st.integers(10, 60))
def test_scores_equal_their_library_definitions(seed, n):
    measured, noise = np.random.default_rng(seed).normal(size=(2, n)).round(1)  # with ties
    scores = score_values(measured, measured + noise, 0.5, bootstrap=False)
    assert scores.rmse**2 == pytest.approx(scores.bias**2 + scores.sdep**2)
    assert scores.sdep == pytest.approx(noise.std())
    assert scores.r2 == pytest.approx(r2_score(measured, measured + noise))
    assert scores.spearman == pytest.approx(spearmanr(measured, measured + noise).statistic)


def test_percentile_intervals_equal_a_plain_bootstrap_on_the_same_resamples():
    measured, noise = np.random.default_rng(0).normal(size=(2, 30)).round(1)
    predicted = measured + noise
    draws = [np.repeat(range(30), row.astype(int)) for rows in bootstrap_counts(30) for row in rows]
    plain = {
        "rmse": [np.sqrt(np.mean(noise[draw] ** 2)) for draw in draws],
        "spearman": [spearmanr(measured[draw], predicted[draw]).statistic for draw in draws],
    }
    intervals = score_values(measured, predicted, 0.5, method="percentile").intervals
    for name, values in plain.items():
        assert intervals[name] == pytest.approx(np.percentile(values, [2.5, 97.5]))


def test_a_constant_has_no_rank_correlation():
    assert score_values(np.arange(5.0), np.ones(5), 0.5).spearman is None


def test_every_fault_of_a_set_of_predictions_is_named():
    predictions = pd.DataFrame({"prediction": [1, 1, np.nan, 3, 9]}, list("aabcz"))
    with pytest.raises(InputError) as error:
        score(predictions, TEST, TASK)
    for fault in ("1 missing (d)", "1 unknown (z)", "1 duplicate (a)", "1 not finite (b)"):
        assert fault in str(error.value)


def test_the_right_side_of_a_bound_has_no_error():
    bounded = Dataset("t", "T", TEST.rows.assign(relation=["<", "<", ">", "="]))
    predictions = pd.DataFrame({"prediction": [-5, 3, 9, 6], "std": 0.1}, list("abcd"))
    scores, subsets = score(predictions, bounded, TASK)
    assert (scores.mae, scores.bias, scores.within, scores.coverage) == (0.75, 0.75, 50, 50)
    assert (subsets["exact"].n, subsets["exact"].mae) == (1, 2)
    assert score_mean(TEST, bounded, TASK).mae == (1.5 + 0.5 + 0.5 + 1.5) / 4
    assert score_unseen(predictions, bounded, TASK, ["d"]).mae == pytest.approx(1 / 3)
    assert score_unseen(predictions, bounded, TASK, list("abcd")) is None


@pytest.mark.parametrize("scale", [1e-12, 1e-9, 1e9])
def test_scores_do_not_depend_on_the_size_of_the_unit(scale):
    def scored(scale):
        values = np.arange(20) / 10
        rows = pd.DataFrame({"smiles": "C", "value": scale * values})
        part = Subset(label="Part", low=0.3 * scale, high=0.7 * scale, without=0.5 * scale)
        task = TASK.model_copy(update={"tolerance": 0.3 * scale, "subsets": {"part": part}})
        errors = np.resize([0.3, -0.4, 0.1, 0.9], 20)
        predictions = pd.DataFrame({"prediction": scale * (values + errors)})
        return score(predictions, Dataset("t", "T", rows), task)

    (scores, subsets), (plain, _) = scored(scale), scored(1)
    assert (scores.within, subsets["part"].n) == (50, 4)
    assert np.divide(scores.intervals["rmse"], scale) == pytest.approx(plain.intervals["rmse"])
    assert scores.intervals["r2"] == pytest.approx(plain.intervals["r2"])


@given(st.integers(0, 999), st.integers(1, 12))
def test_an_interval_holds_its_score_and_is_left_out_where_it_would_be_a_guess(seed, n):
    measured, noise = np.random.default_rng(seed).normal(size=(2, n))
    scores = score_values(measured, measured + noise, 9, np.ones(n))
    assert ("rmse" in scores.intervals) == (n > 3)
    assert scores.intervals["within"][0] < scores.within == 100
    for name, (low, high) in scores.intervals.items():
        assert low - 1e-9 <= getattr(scores, name) <= high + 1e-9


def test_with_many_molecules_every_interval_is_close_to_the_plain_bootstraps():
    measured, noise = np.random.default_rng(1).normal(size=(2, 1500))
    values = np.minimum(measured, 0.3).round(1), measured + 0.5 * noise, 0.5  # with a ceiling
    ours, plain = score_values(*values), score_values(*values, method="percentile")
    for name, (low, high) in plain.intervals.items():
        assert ours.intervals[name] == pytest.approx((low, high), abs=0.2 * (high - low))
