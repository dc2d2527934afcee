import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor

from bench.baselines.models.forest import ExtraTrees, RandomForest
from bench.errors import InputError
from bench.features import Block, Features

TABLE = np.random.default_rng(0).normal(size=(160, 9)).round(1).astype(np.float32)
X = Features(pd.DataFrame(index=range(160)), (Block("t", "table", tuple("abcdefghi"), TABLE),))
Y = (3 * TABLE[:, 0] + TABLE[:, 1] ** 2).astype(float).round(1)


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
    with pytest.raises(ValueError, match="min_samples_leaf"):
        RandomForest(min_samples_leaf=0).fit(X, Y)
