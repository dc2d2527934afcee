import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import GridSearchCV

from bench import records
from bench.clustering.butina import butina_labels
from bench.clustering.scaffolds import scaffolds
from bench.data import folds as splitting
from bench.prediction.estimators import new_model


def test_the_staged_grid_scores_every_point_as_gridsearchcv_does(toy):
    space = {"n_estimators": [3, 8], "min_samples_leaf": [1, 3]}
    record = toy.record("model=rf", "search=grid", "model.space.n_estimators=[3,8]")
    training = toy.training("model=rf", "search=grid")
    splits = splitting.folds(training.groups, 5, 0)
    peer = GridSearchCV(
        new_model(training.plan), space, scoring="neg_root_mean_squared_error", cv=splits
    )
    peer.fit(training.X, training.y)
    theirs = zip(peer.cv_results_["params"], -peer.cv_results_["mean_test_score"], strict=True)
    ours = {tuple(sorted(trial.params.items())): trial.rmse for trial in record.run.trials}
    assert ours == pytest.approx({tuple(sorted(point.items())): rmse for point, rmse in theirs})
    assert record.run.tuned == peer.best_params_


def test_tpe_searches_a_range_and_a_grid_declines_it(toy):
    space = ["~model.space.alpha", "+model.space.alpha={low:0.01,high:1e4,log:true}"]
    record = toy.record("search=tpe", "search.trials=12", *space)
    tried = [trial.params["alpha"] for trial in record.run.trials]
    assert len(set(tried)) == 12
    assert record.run.tuned == min(record.run.trials, key=lambda trial: trial.rmse).params
    assert toy.run("search=grid", *space).status == "skipped"


def test_hopeless_trials_are_pruned_by_epoch(toy):
    record = toy.record("model=epochs", "search=grid")
    states = {trial.params["offset"]: trial.state for trial in record.run.trials}
    assert sorted(states) == list(range(10))
    assert "pruned" in states.values()
    assert record.run.tuned == {"offset": 0}


def test_a_diverged_trial_does_not_end_the_search(toy):
    record = toy.record("search=grid", "model.space.alpha=[-1,1]")
    assert {trial.state for trial in record.run.trials} == {"failed", "complete"}
    assert record.run.tuned == {"alpha": 1}
    assert "diverged" in toy.run("search=grid", "model.space.alpha=[-1,-2]").reason


def test_nested_tunes_inside_each_resample_and_says_that_it_was_lowered(toy):
    record = toy.record("protocol=nested", "protocol.resamples=3")
    assert record.run.budget == "nested, 3 of 50 resamples; grid, 3 trials, 5-fold"
    assert [trial.resample for trial in record.run.trials] == [0] * 3 + [1] * 3 + [2] * 3 + [
        None
    ] * 3
    assert [part.scores.n for part in record.run.validation.resamples] == [21] * 3  # 30% of 67
    assert toy.predictions(record).equals(toy.predictions(toy.record("search=grid")))


def test_repeated_cv_holds_each_row_out_five_times_on_splits_that_models_share(toy):
    record, mean = (toy.record("protocol=repeated_cv", f"model={m}") for m in ("noisy", "mean"))
    assert len(record.run.validation.resamples) == 25
    assert set(toy.predictions(record, records.VALIDATION).index.value_counts()) == {5}
    assert record.run.validation.splits_hash == mean.run.validation.splits_hash


@pytest.mark.parametrize("by", ["scaffold", "butina"])
def test_cluster_out_holds_out_whole_groups(toy, by):
    record = toy.record("protocol=cluster_out", f"protocol.by={by}")
    smiles = toy.benchmark().train.rows["smiles"]
    folds = toy.predictions(record, records.VALIDATION)["resample"][smiles.index]
    labels = (scaffolds if by == "scaffold" else butina_labels)(smiles.tolist())
    assert folds.nunique() == 5
    assert set(folds.groupby(np.asarray(labels)).nunique()) == {1}


def test_resamples_can_be_separate_jobs(toy, other, new_cache, monkeypatch):
    words = ["protocol=nested", "protocol.resamples=3"]
    new_cache("whole")
    with monkeypatch.context() as patch:
        patch.setenv("BENCH_THREADS", "2")  # side by side in two workers
        other.run(*words)
    new_cache("parts")
    statuses = [toy.run(*words, f"resample={number}").status for number in (2, 0, 1)]
    assert statuses == ["partial", "partial", "done"]
    assert toy.stored() == other.stored()


@given(
    st.lists(st.integers(0, 30), min_size=20).filter(lambda g: len(set(g)) > 5), st.integers(0, 99)
)
def test_no_split_separates_a_group_or_loses_a_row(groups, seed):
    groups = np.array(groups)
    for kept, held in (
        *splitting.random_resamples(groups, seed, 2, 0.3),
        *splitting.repeated_folds(groups, seed, 5, 2),
        *splitting.balanced_folds(groups, 5),
    ):
        assert sorted([*kept, *held]) == list(range(len(groups)))
        assert not set(groups[kept]) & set(groups[held])


def test_a_search_keeps_a_parameter_that_an_override_sets(toy):
    words = ["model=rf", "search=grid", "model.space.n_estimators=[3,8]"]
    record = toy.record(*words, "model.min_samples_leaf=9")
    assert [set(trial.params) for trial in record.run.trials] == [{"n_estimators"}] * 2
    trees = f"model.n_estimators={record.run.tuned['n_estimators']}"
    plain = toy.record("model=rf", trees, "model.min_samples_leaf=9")
    assert toy.predictions(record).equals(toy.predictions(plain))


def test_a_yaml_file_adds_any_splitter_as_a_protocol(toy):
    first, second = (toy.record("protocol=thirds", f"seed={seed}") for seed in (0, 1))
    assert first.run.budget == "thirds, 3 resamples; untuned"
    assert [part.scores.n for part in first.run.validation.resamples] == [23, 22, 22]
    assert first.run.validation.splits_hash != second.run.validation.splits_hash
