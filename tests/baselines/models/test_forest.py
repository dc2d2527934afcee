import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from bench.baselines.models.forest import ExtraTrees, RandomForest
from bench.errors import InputError
from bench.features import Block, Features

TABLE = np.random.default_rng(0).normal(size=(160, 9)).round(1).astype(np.float32)
X = Features(pd.DataFrame(index=range(160)), (Block("t", "table", tuple("abcdefghi"), TABLE),))
Y = (24 * TABLE[:, 0] + 8 * TABLE[:, 1] ** 2).astype(float).round() / 8  # its sums are exact


def features(table):
    block = Block("t", "table", tuple(map(str, range(table.shape[1]))), table)
    return Features(pd.DataFrame(index=range(len(table))), (block,))


def assert_scikit_learns_trees(table, y, **settings):
    found = RandomForest(**settings).fit(features(table), y).trees_
    expected = [each.tree_ for each in RandomForestRegressor(**settings).fit(table, y).estimators_]
    splits = found.column >= 0
    np.testing.assert_array_equal(found.column, np.concatenate([t.feature for t in expected]))
    np.testing.assert_array_equal(found.value, np.concatenate([t.value.ravel() for t in expected]))
    thresholds = np.concatenate([tree.threshold for tree in expected])
    np.testing.assert_array_equal(found.threshold[splits], thresholds[splits])


@pytest.mark.parametrize("settings", [{}, {"min_samples_leaf": 3, "max_depth": 4, "n_jobs": 2}])
@pytest.mark.parametrize(
    ("ours", "theirs"), [(RandomForest, RandomForestRegressor), (ExtraTrees, ExtraTreesRegressor)]
)
def test_forests_equal_scikit_learns(ours, theirs, settings):
    settings = {"n_estimators": 15, "max_features": 0.33, "random_state": 7, **settings}
    found = ours(**settings).fit(X[:100], Y[:100])
    expected = theirs(**settings).fit(TABLE[:100], Y[:100]).set_params(n_jobs=1)
    np.testing.assert_array_equal(found.predict(X), expected.predict(TABLE))
    np.testing.assert_allclose(found.feature_importances_, expected.feature_importances_)


@pytest.mark.parametrize("seed", range(24))
def test_random_tables_give_scikit_learns_trees(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.choice([2, 3, 17, 64, 256, 1500]), random.choice([1, 5, 16, 33, 90])
    # From rare bits, which are constant in most nodes, to values that never repeat.
    table = np.rint(random.normal(size=(rows, columns)) * random.choice([0.2, 1, 30, 1e5], columns))
    table[0] = table.max(axis=0) + 1
    assert_scikit_learns_trees(
        table.astype(np.float32),
        np.rint(256 * (np.tanh(table[:, 0]) + random.normal(size=rows))) / 256,
        n_estimators=4,
        min_samples_leaf=[1, 3, 0.05][seed % 3],
        max_features=[0.33, "sqrt", "log2", None, np.int64(1), 1.0, 4, 500][seed % 8],
        random_state=seed,
    )


@pytest.mark.parametrize("rows", [2**16 - 1, 2**16])
def test_on_both_sides_of_the_size_at_which_sort_keys_widen(rows):
    random = np.random.default_rng(0)
    table = np.column_stack([random.permutation(rows), random.integers(0, 3, rows)])
    y = np.rint(64 * (np.sin(table[:, 0] / 5000) + table[:, 1] + random.normal(size=rows))) / 64
    settings = {"n_estimators": 1, "max_features": 1.0, "max_depth": 6, "random_state": 0}
    assert_scikit_learns_trees(table.astype(np.float32), y, **settings)


def test_labels_that_span_many_powers_of_ten_are_told_apart():
    y = 10.0 ** np.linspace(-6, 3, 200)
    X = features(np.arange(200, dtype=np.float32)[:, None])
    np.testing.assert_allclose(RandomForest(50).fit(X, y).predict(X)[5:-5], y[5:-5], rtol=0.1)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e-20, 0), (1, 1e10)])
def test_labels_in_any_unit_are_learned_as_well(unit, offset):
    def error(unit, offset):
        model = RandomForest(40).fit(X[:100], Y[:100] * unit + offset)
        return np.std((model.predict(X[100:]) - offset) / unit - Y[100:])

    assert error(unit, offset) == pytest.approx(error(1, 0), rel=0.1)


def test_contributions_sum_to_the_prediction_and_find_the_cause():
    model = RandomForest(20).fit(X, Y * 1e-9)
    shares = model.contributions(X)
    np.testing.assert_allclose(shares.sum(axis=1), model.predict(X), atol=1e-20)
    assert shares.abs().mean().drop("baseline").idxmax() == "t:a"


def test_a_prediction_does_not_depend_on_its_company():
    model = RandomForest(5).fit(X, Y)
    many = X[np.arange(50_000) % len(X)]
    np.testing.assert_array_equal(model.predict(many)[-80:], model.predict(X[:80]))
    assert model.predict(X[:0]).shape == (0,)


def test_constant_labels_and_bad_settings():
    assert RandomForest(3).fit(X, np.full(len(X), 2.0)).predict(X[:2]).tolist() == [2, 2]
    with pytest.raises(InputError, match="n_estimators"):
        RandomForest(0).fit(X, Y)
    with pytest.raises(InputError, match="min_samples_leaf"):
        RandomForest(min_samples_leaf=0).fit(X, Y)


@pytest.mark.parametrize(
    ("columns", "settings"),
    [
        (5, {"n_estimators": 60}),
        (5, {"n_estimators": 60, "min_samples_leaf": 5}),
        (5, {"n_estimators": 60, "max_depth": 4}),
        (100, {"n_estimators": 2, "max_depth": 3}),
        (600, {"n_estimators": 2, "max_features": None}),
    ],
)
def test_the_memory_estimate_is_near_the_measured_peak(columns, settings):
    table = np.random.default_rng(0).normal(size=(3000, columns)).astype(np.float32)
    forest = RandomForest(**settings).fit(X, Y)  # compiling takes memory too
    tracemalloc.start()
    try:
        forest.fit(features(table), table[:, 0])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 0.8 * peak < forest.estimate_memory(*table.shape) < 2 * peak
