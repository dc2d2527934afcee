import json
import pickle
import struct

import cloudpickle
import loky
import pytest

import bench
from bench import catalog
from bench.errors import InputError
from bench.runs.restore import benchmark_of, restore


def predicted(run):
    return run.model.values(benchmark_of(run).test.inputs)[["prediction"]]


def test_a_cached_model_gives_the_runs_predictions_without_a_fit(toy, fits):
    record = toy.record()
    assert predicted(restore(record.run_id[:9], toy.results)).equals(toy.predictions(record))
    assert fits() == 1


def test_a_model_that_is_gone_is_refitted_from_its_record(toy, fits, new_cache, caplog):
    record = toy.record("search=grid", "seed=4", "featurizer=[atoms,ecfp]", "train_range=[-3,0]")
    before = fits()
    new_cache("empty")
    with pytest.raises(InputError, match="--config-dir"):
        restore(record.run_id, toy.results)
    run = restore(record.run_id, toy.results, toy.folder)
    assert predicted(run).equals(toy.predictions(record))
    assert fits() == before + 1
    assert "is gone: refitting" in caplog.text


def test_runs_that_share_a_fit_each_get_their_own_task(toy, fits):
    first, second = toy.record(), toy.record("task=toy_small")
    assert fits() == 1
    for record in (first, second):
        assert benchmark_of(restore(record.run_id, toy.results)).test.ref == record.test


def test_predicting_reads_no_test_row(toy, monkeypatch):
    run_id, build = toy.record().run_id, catalog.build

    def refusing(config, **arguments):
        assert config.get("part") != "test"
        return build(config, **arguments)

    monkeypatch.setattr(catalog, "build", refusing)
    monkeypatch.setattr(catalog.benchmarks, "build", refusing)
    with pytest.raises(AssertionError):
        benchmark_of(restore(run_id, toy.results))
    assert bench.load_model(run_id, results=toy.results).predict("CCO")["upper"].notna().all()


def test_no_test_label_is_sent_to_a_worker(toy, new_cache, monkeypatch, tmp_path):
    sent, submit = [], loky.ProcessPoolExecutor.submit

    def noting(pool, *call):
        sent.append(cloudpickle.dumps(call))
        return submit(pool, *call)

    monkeypatch.setattr(loky.ProcessPoolExecutor, "submit", noting)
    new_cache()
    run_id = toy.record().run_id
    model = bench.load_model(run_id, results=toy.results)
    model.predict("CCO"), model.save(tmp_path / "toy.qspr")
    run = restore(run_id, toy.results)
    sent.append(pickle.dumps(run))  # as `bench explain` sends it
    benchmark, traffic = benchmark_of(run), b"".join(sent)

    def found(dataset):
        packed = (struct.pack(order, x) for x in dataset.rows["value"] for order in ("<d", ">d"))
        return sum(label in traffic for label in packed)

    assert found(benchmark.train) >= len(benchmark.train.rows)
    assert found(benchmark.test) == 0


@pytest.mark.parametrize(
    "planted",
    [
        {"class": "os.getcwd"},
        {"_target_": "os.getcwd"},
        {"alpha": {"_target_": "os.getcwd"}},
        {"alpha": [{"class": "os.getcwd"}]},
        {"alpha": "${oc.env:HOME}"},
    ],
)
def test_a_record_cannot_name_code_to_run(toy, planted):
    file = toy.run().folder / "record.json"
    content = json.loads(file.read_text())
    content["run"]["config"]["model"] |= planted
    file.write_text(json.dumps(content))
    with pytest.raises(InputError, match=r"(?i)record"):
        restore(content["run_id"], toy.results, toy.folder)
