import json

import pytest

from bench.errors import InputError
from bench.runs.restore import restore
from bench.runtime import workers


def predicted(run):
    return workers.call(run.predict, run.featurize(run.benchmark.test.inputs)[0])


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
