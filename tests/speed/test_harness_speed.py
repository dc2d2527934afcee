import time

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from bench import records
from bench.runs import protocols
from bench.runs.launch import run
from bench.runs.restore import restore

pytestmark = pytest.mark.public_data
RESAMPLES = 4


def plain_forest(seed, n_jobs):
    forest = RandomForestRegressor(200, max_features=0.33, random_state=seed, n_jobs=n_jobs)
    return make_pipeline(SimpleImputer(strategy="median"), VarianceThreshold(), forest)


@pytest.fixture
def seed():
    """One that no cache has a fit for."""
    return time.time_ns() % 2**31


def warmed(train, results, seed):
    """A small run, after which the features are cached and the workers started."""
    small = ["model.n_estimators=2", "protocol=repeated_cv", "search=none", "protocol.repeats=1"]
    outcome = run([f"train={train}", f"results={results}", f"seed={seed}", *small])
    return restore(outcome.run_id, results)


def test_nested_forest_search_against_gridsearchcv(compare, tmp_path, seed):
    warm = warmed("d300", tmp_path, seed)
    X, y = warm.training_data()
    table, groups = X.matrix(), warm.fit.groups
    space = warm.fit.recipe.config["model"]["space"]
    grid = {f"randomforestregressor__{name}": values for name, values in space.items()}

    def searched(rows):
        folds = protocols.folds(groups[rows], 5, seed)
        scoring = "neg_root_mean_squared_error"
        search = GridSearchCV(plain_forest(seed, 1), grid, scoring=scoring, cv=folds, n_jobs=-1)
        return search.fit(table[rows], y[rows])

    def peer():
        splits = protocols.random_resamples(groups, seed, RESAMPLES, 0.3)
        held_out = [searched(kept).predict(table[held]) for kept, held in splits]
        searched(np.arange(len(y)))
        return np.concatenate(held_out)

    nested = ["protocol=nested", f"protocol.resamples={RESAMPLES}", f"seed={seed}"]
    ours, theirs = compare(lambda: run(["train=d300", f"results={tmp_path}", *nested]), peer)
    validation = records.read_predictions(ours.folder, records.VALIDATION)
    np.testing.assert_allclose(validation["prediction"], theirs, atol=1e-6)


def test_overhead_of_a_forest_run_in_a_sweep(compare, benchmark, tmp_path, seed):
    warm = warmed("d2999", tmp_path, seed)
    X, y = warm.training_data()
    test = warm.featurize(warm.benchmark.test.inputs)[0].matrix()
    ours, theirs = compare(
        lambda: run(["train=d2999", f"results={tmp_path}", f"seed={seed}"]),
        lambda: plain_forest(seed, -1).fit(X.matrix(), y).predict(test),
    )
    seconds = records.read_record(ours.folder).run.seconds
    in_model = seconds["fit"] + seconds["predict"]
    info = benchmark.extra_info
    info["overhead_percent"] = 100 * (1 - in_model / info["our_seconds"])
    np.testing.assert_allclose(
        records.read_predictions(ours.folder)["prediction"], theirs, atol=1e-6
    )
