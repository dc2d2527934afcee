"""Training rows and weights from elsewhere: no test compound gets in uncounted."""

import shutil
import sys

import pytest

from bench import catalog, records
from bench.runs import jobs
from bench.runs.recipe import Recipe

PUBLIC = '''
import toy_data

def rows():
    """All the toy's molecules as hydrates, measured one unit higher."""
    both = toy_data.pd.concat([toy_data.rows("train")[:30], toy_data.rows("test")[:7]])
    return both.assign(smiles=both["smiles"] + ".O", value=both["value"] + 1)
'''


@pytest.fixture
def folder(toy, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    folder = shutil.copytree(toy.folder, tmp_path / "conf")
    task = (folder / "task/toy.yaml").read_text() + "property: greasiness\n"
    (folder / "task/toy.yaml").write_text(task)
    (folder / "task/public.yaml").write_text(task.replace(": toy\n", ": public\n"))
    (folder / "public_rows.py").write_text(PUBLIC)
    train = "name: public\nlabel: Public\ntasks: [public]\nrows: {_target_: public_rows.rows}"
    (folder / "train/public.yaml").write_text(train)
    return folder


@pytest.fixture
def record(folder, tmp_path):
    def run(*words):
        outcome = jobs.run(["task=toy", "model=noisy", f"results={tmp_path}", *words], folder)
        assert outcome.folder, outcome.reason
        return records.read_record(outcome.folder)

    return run


def test_borrowed_rows_lose_the_test_compounds_and_the_record_counts_them(record):
    borrowed = record("train=public")
    assert (borrowed.train.n, borrowed.run.audit.removed) == (30, {"Public": 7})
    assert borrowed.test.hash == record().test.hash
    assert borrowed.scores.bias > 0.5


def test_a_pool_keeps_its_sources_and_is_validated_on_the_tasks_own_rows(record, folder):
    pooled, alone = (record(f"train={t}", "protocol=thirds") for t in ("[public,toy]", "toy"))
    assert (pooled.train.name, pooled.train.n) == ("toy+public", 67 + 30)
    assert "'train=[toy,public]'" in pooled.run.command
    assert pooled.run.validation.splits_hash == alone.run.validation.splits_hash
    for train in (
        Recipe.from_record(pooled, folder).benchmark().train,
        catalog.load_benchmark("toy", pooled.train.name, folder).train,
    ):
        assert train.ref == pooled.train
        assert train.inputs.groupby("source")["trusted"].mean().to_dict() == {"public": 0, "toy": 1}


def test_a_held_out_compound_is_not_trained_on_through_the_pool(folder):
    from bench.data.folds import folds, honest_splits
    from bench.runs.training import Training

    recipe = Recipe.compose(
        ["task=toy", "train=[toy,public]", "model=noisy", "search=grid"], folder
    )
    training = Training(recipe, recipe.benchmark().train)
    groups = training.groups
    for kept, held in honest_splits(training.X.rows, groups, lambda own: folds(groups[own], 3, 0)):
        assert held.max() < 67 <= kept.max()
        assert not set(groups[kept]) & set(groups[held])


def test_weights_are_counted_on_the_test_set_and_kept_out_of_validation(toy):
    benchmark = toy.benchmark()
    seen = [*benchmark.test.rows["smiles"][:4], *benchmark.train.rows["smiles"][:40]]
    words = ["model._target_=toy_models.Taught", f"+model.seen={seen}".replace(" ", "")]
    record = toy.record(*words, "protocol=thirds")
    (weights,) = record.run.outside_data
    assert (weights.n_compounds, weights.overlap_ids) == (44, ["000", "004", "008", "012"])
    assert record.unseen.n == 19
    held_out = toy.predictions(record, records.VALIDATION).index
    assert sorted(held_out) == list(benchmark.train.rows.index[40:])


@pytest.mark.public_data
def test_a_task_whose_training_sets_bring_its_test_set_can_borrow():
    benchmark = catalog.load_benchmark("melting_point", "open_notebook")
    assert benchmark.test.name == "butina_0.6_test"
    assert benchmark.removed["Open Notebook"] > 1000


def test_the_source_featurizer_lets_a_plain_model_learn_a_borrowed_sets_offset(record):
    naive, told = (
        record("train=[toy,public]", f"featurizer={f}") for f in ("atoms", "[atoms,source]")
    )
    own = record().scores.bias
    assert abs(told.scores.bias - own) < (naive.scores.bias - own) / 2
