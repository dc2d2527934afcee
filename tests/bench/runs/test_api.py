"""`bench.run` and `bench.sweep`, from a script, a notebook or a Hydra application."""

import subprocess
import sys

import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bench
from bench.errors import BenchError, InputError, Unsuitable

APPLICATION = """
import sys
from dataclasses import dataclass

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig

import bench

@dataclass
class Theirs:
    rate: float = 1.0

ConfigStore.instance().store("config", Theirs)
ConfigStore.instance().store("rf", Theirs, group="model")

@hydra.main(None, "config", version_base="1.3")
def main(config):
    before = list(sys.argv)
    alpha = f"model.alpha={config.rate}"
    result = bench.run("toy", model="noisy", config_dir=TOY, overrides=[alpha])
    assert sys.argv == before and hydra.compose("config").rate == 1
    print(HydraConfig.get().job.name, result.scores.n)

main()
"""


@pytest.fixture
def where(toy):
    return {"task": "toy", "results": toy.results, "config_dir": toy.folder}


def test_importing_bench_loads_no_library():
    code = "import sys, bench; print({'numpy', 'pandas', 'hydra'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_public_name_exists():
    assert all(getattr(bench, name).__doc__ for name in bench.__all__)


def test_a_run_gives_what_the_command_stores(toy, where):
    result = bench.run(model="noisy", featurizer=["atoms", "ecfp"], seed=2, **where)
    assert toy.run("featurizer=[atoms,ecfp]", "seed=2").run_id == result.run_id
    smiles = toy.benchmark().test.rows["smiles"]
    predicted = result.model.predict(smiles)["prediction"]
    assert predicted.to_dict() == pytest.approx(result.predictions["prediction"].to_dict())


def test_an_estimator_may_refer_to_itself(where):
    class Looped(Ridge):
        def __init__(self):
            super().__init__()
            self.parts = [self]

    looped, plain = (bench.run(model=m, featurizer="atoms", **where) for m in (Looped(), Ridge()))
    assert looped.scores.rmse == plain.scores.rmse


def test_estimator_objects_are_told_apart_and_keep_their_own_seed(where):
    def run(model, seed=0):
        return bench.run(model=model, featurizer="atoms", seed=seed, **where)

    weak, strong = run(Ridge(alpha=0.1)), run(Ridge(alpha=500))
    assert weak.record.name == "Ridge / atoms / Toy (model.alpha=0.1)"
    assert weak.scores.rmse < strong.scores.rmse
    assert run(Ridge(alpha=0.1)).record == weak.record
    assert (
        run(make_pipeline(StandardScaler(), Ridge()))
        .model.predict("CCO")["prediction"]
        .notna()
        .all()
    )
    seeded = [run(RandomForestRegressor(3, random_state=5), seed).scores for seed in (0, 1)]
    open_ = [run(RandomForestRegressor(3), seed).scores for seed in (0, 1)]
    assert seeded[0] == seeded[1]
    assert open_[0] != open_[1]


@pytest.mark.parametrize(
    ("arguments", "kind", "message"),
    [
        ({"model": "nosy"}, InputError, "Did you mean noisy"),
        ({"model": Ridge}, InputError, "an object with fit and predict"),
        ({"model": "rf", "featurizer": "graph"}, Unsuitable, "takes fingerprint or table"),
        ({"model": "noisy", "overrides": ["model.fault=bug"]}, BenchError, "on purpose"),
    ],
)
def test_a_run_without_a_record_raises(where, arguments, kind, message):
    with pytest.raises(kind, match=message):
        bench.run(**arguments, **where)


def test_a_sweep_is_a_table_of_its_own_runs(where):
    bench.run(model="mean", **where)
    table = bench.sweep(model=["noisy", Ridge()], featurizer="atoms", seed=[0, 1], **where)
    assert sorted(table["model"]) == ["Ridge", "Ridge", "noisy", "noisy"]
    assert list(table) == list(bench.table(results=where["results"]))
    with pytest.raises(BenchError, match="1 done, 1 failed"):
        bench.sweep(model="noisy", overrides=["model.fault=bug,null"], **where)


def test_a_run_inside_a_users_own_hydra_application(toy, tmp_path):
    (tmp_path / "theirs.py").write_text(APPLICATION.replace("TOY", repr(str(toy.folder))))
    command = [sys.executable, "theirs.py", "-m", "rate=1,2"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.count("theirs 23") == 2, done.stderr
