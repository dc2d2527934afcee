import lightgbm
import numpy as np
import pandas as pd
import pytest

from bench.baselines.models.boosting import LightGBM
from bench.features import Block, Features

RANDOM = np.random.default_rng(0)
TABLE = RANDOM.normal(size=(400, 3)).astype(np.float32)
TRUTH = 300 + TABLE @ [2.0, 1.0, 0.0]


def features(relation=None):
    rows = pd.DataFrame({"smiles": ["C"] * len(TABLE)})
    rows = rows if relation is None else rows.assign(relation=relation)
    return Features(rows, (Block("x", "table", tuple("abc"), TABLE),))


def fit(X, y, **options):
    return LightGBM(n_estimators=150, colsample_bytree=1).fit(X, y, **options)


@pytest.mark.parametrize(("relation", "shift"), [("<", 3), (">", -3)])
def test_a_bound_is_not_learned_as_a_value(relation, shift):
    loose = np.arange(len(TRUTH)) % 3 == 0
    labels = TRUTH + shift * loose
    informed = fit(features(np.where(loose, relation, "=")), labels).predict(features())
    naive = fit(features(), labels).predict(features())
    assert np.abs(informed - TRUTH).mean() < 0.3 < 0.9 < np.abs(naive - TRUTH).mean()


def test_bounds_teach_what_the_exact_rows_cannot():
    capped = TRUTH > 301
    labels = np.minimum(TRUTH, 301)
    exact = np.flatnonzero(TRUTH < 299)
    kept = np.r_[exact, np.flatnonzero(capped)]
    model = fit(features(np.where(capped, ">", "="))[kept], labels[kept])
    assert np.median(model.predict(features())[capped]) == pytest.approx(301, abs=0.1)


def test_exact_rows_give_the_same_trees_as_before():
    plain, marked = (fit(features(relation), TRUTH) for relation in (None, "="))
    assert marked.booster_.model_to_string() == plain.booster_.model_to_string()


def test_the_booster_alone_is_the_model_and_weights_count():
    relation, weights = ["<"] + ["="] * (len(TRUTH) - 1), np.linspace(0.01, 5, len(TRUTH))
    model = fit(features(relation), TRUTH, sample_weight=weights)
    reloaded = lightgbm.Booster(model_str=model.booster_.model_to_string())
    predictions = model.predict(features())
    assert reloaded.predict(TABLE) == pytest.approx(predictions, abs=1e-9)
    assert model.contributions(features()).sum(axis=1).to_numpy() == pytest.approx(predictions)
    (first,) = model.predict_stages(features(), [1])
    (usual,) = fit(features(), TRUTH, sample_weight=weights).predict_stages(features(), [1])
    assert first == pytest.approx(usual, abs=0.05)


@pytest.mark.parametrize("size", [3, 12, 21, 30])
def test_a_few_rows_are_enough(size):
    X = features([">"] + ["="] * (len(TRUTH) - 1))[:size]
    assert fit(X, TRUTH[:size]).predict(X).mean() == pytest.approx(TRUTH[:size].mean(), abs=1)
