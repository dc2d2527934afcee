import json
import shlex

import pandas as pd
import pytest

from bench import cli, records
from bench.records.attempts import read_failures


def test_a_record_holds_predictions_by_id_and_nothing_to_call(toy):
    record = toy.record("model=rf", "model.n_estimators=20")
    folder = toy.results / record.run_id
    assert record.name == "rf / rdkit / Toy (model.n_estimators=20)"
    assert record.scores.n == 23
    assert record.scores.rmse < record.mean_baseline.rmse / 2
    assert (folder / "predictions.csv").read_text().startswith("id,prediction\n000,")
    assert "_target_" not in (folder / "record.json").read_text()
    assert {"numpy", "rdkit", "scikit-learn"} <= set(record.run.versions)
    assert record.run.peak_memory_mb > 0


def test_a_finished_run_is_not_run_again_and_test_sets_share_a_fit(toy, fits):
    assert [toy.run().status, toy.run().status] == ["done", "stored"]
    assert toy.run("task=toy_small").status == "done"
    assert fits() == 1
    assert toy.run("seed=1").status == toy.run("model.alpha=2").status == "done"
    assert fits() == 3


def test_the_pairing_key_ignores_the_seed_but_not_a_setting(toy):
    keys = [toy.record(*words).run.pairing_key for words in ([], ["seed=1"], ["model.alpha=3"])]
    assert keys[0] == keys[1] != keys[2]


def test_a_change_of_protocol_is_no_change_of_code(toy):
    holdout = toy.record().run
    for words in (["protocol=nested", "protocol.resamples=2"], ["protocol=repeated_cv"]):
        run = toy.record(*words).run
        assert (run.code_hash, run.versions) == (holdout.code_hash, holdout.versions)


@pytest.mark.parametrize(
    "words",
    [
        ["model=esol"],
        ["featurizer=[atoms,ecfp]", "train_range=[-3,-0.5]", "seed=3"],
        ["protocol=nested", "protocol.resamples=2", "search=none"],
        ["search=grid", "model.space.alpha=[1e-3,2]", "+model.n_jobs=1"],
    ],
)
def test_the_recorded_command_names_the_same_run(toy, words, capsys):
    record = toy.record(*words)
    assert cli.main([*shlex.split(record.run.command)[1:], f"results={toy.results}"]) == 0
    assert "1 done before" in capsys.readouterr().err


@pytest.mark.parametrize("search", ["grid", "tpe"])
def test_test_labels_change_no_prediction_and_no_tuned_value(toy, new_cache, monkeypatch, search):
    words = ["protocol=nested", "protocol.resamples=2", f"search={search}"]
    new_cache("first")
    first = toy.record(*words)
    new_cache("second")
    monkeypatch.setenv("BENCH_TOY_SHUFFLE_LABELS", "1")
    second = toy.record(*words)
    assert first.test.hash != second.test.hash
    assert second.scores.rmse > first.scores.rmse + 1
    assert toy.predictions(first).equals(toy.predictions(second))
    assert (first.run.tuned, first.run.trials) == (second.run.tuned, second.run.trials)


def test_a_leak_fails_the_run(toy):
    outcome = toy.run("task=toy_leaky")
    assert outcome.status == "failed"
    assert "3 molecules of Toy leaky are also in Toy" in outcome.reason


def test_a_range_restricts_training_but_not_the_test_set(toy):
    record = toy.record("model=mean", "train_range=[-1,5]")
    assert toy.predictions(record)["prediction"].min() > -1
    assert record.scores.n == 23
    assert record.caveats == ["trained on -1 to 5 log only"]


def test_a_training_molecule_without_features_is_left_out_and_named(toy):
    record = toy.record("featurizer.atoms.fault=refuse")
    assert record.run.excluded == {"001": "atoms: refused on purpose"}
    assert record.caveats == ["1 training molecules had no features"]


def test_a_test_set_never_shrinks(toy):
    outcome = toy.run("featurizer.atoms.fault=refuse", "featurizer.atoms.victim=OCc1ccccc1")
    assert outcome.status == "failed"
    assert "1 of 23 test molecules have no features" in outcome.reason


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("fault=segfault", "segmentation fault"),
        ("fault=killed", "running out of memory"),
        ("fault=memory", "Out of memory"),
        ("fault=huge", "needs about 1000000.0 GB"),
        ("fault=bug", "ZeroDivisionError: on purpose"),
        ("alpha=-1", "no finite value for 23 of 23"),
    ],
)
def test_a_bad_model_is_one_failed_run_with_its_cause_recorded(toy, setting, cause):
    assert toy.run(f"model.{setting}").status == "failed"
    (failure,) = read_failures(toy.results)
    assert cause in failure.cause
    assert not records.record_folders(toy.results)


def test_a_record_from_a_later_release_is_refused_by_name(toy):
    file = toy.run().folder / "record.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | {"schema_version": 99}))
    assert "format version 99" in toy.run().reason


def test_a_descriptor_file_is_part_of_the_identity_and_may_not_hold_the_labels(toy, tmp_path):
    benchmark = toy.benchmark()
    rows = pd.concat([benchmark.train.rows, benchmark.test.rows])
    file = tmp_path / "descriptors.csv"

    def outcome(**columns):
        pd.DataFrame(columns).to_csv(file)
        return toy.run("featurizer=file", f"featurizer.file.path={file}")

    length = rows["smiles"].str.len()
    statuses = [outcome(length=scale * length).status for scale in (1, 1, 2)]
    assert statuses == ["done", "stored", "done"]
    assert "file:mM is a copy" in outcome(length=length, mM=1000 * 10 ** rows["value"]).reason
