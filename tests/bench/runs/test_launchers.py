import pytest

from bench import records
from bench.records.attempts import read_failures

SWEEP = ["-m", "model.fault=null,bug", "protocol=nested", "protocol.resamples=2"]
# Ray otherwise listens on, and advertises, the machine's outward address.
RAY_ON_LOOPBACK = [
    "+hydra.launcher.ray.init._node_ip_address=127.0.0.1",
    "+hydra.launcher.ray.init.include_dashboard=false",
    "+hydra.launcher.ray.init.num_cpus=2",
    "+hydra.launcher.ray.init.object_store_memory=100000000",
]


@pytest.fixture
def ray_at_home(tmp_path):
    """Without a cluster file, Ray asks cloud metadata servers, even with its statistics off."""
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    return {
        "HOME": str(tmp_path),
        "RAY_ADDRESS": "local",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
    }


@pytest.mark.parametrize(
    ("launcher", "options"),
    [("joblib", ["hydra.launcher.n_jobs=2"]), ("submitit_local", []), ("ray", RAY_ON_LOOPBACK)],
)
def test_a_launcher_matches_a_serial_run_and_reports_a_failed_job(
    toy, other, new_cache, ray_at_home, launcher, options
):
    other.run("model.fault=null", *SWEEP[2:])
    new_cache()
    words = [*SWEEP, "resample=range(2)", f"hydra/launcher={launcher}", *options]
    sweep = toy.start(*words, BENCH_THREADS="2", **ray_at_home)
    _, err = sweep.communicate(timeout=600)
    assert sweep.returncode == 1, err
    assert "Failed: ZeroDivisionError: on purpose" in err
    assert "2 failed." in err
    assert toy.stored() == other.stored()
    (folder,) = records.record_folders(toy.results)
    assert records.read_record(folder).run.notes["threads"] == 1


def test_a_lost_job_takes_no_healthy_one_with_it(toy, new_cache):
    new_cache()
    sweep = toy.start("-m", "model.fault=lost,slow", "hydra/launcher=submitit_local")
    _, err = sweep.communicate(timeout=300)
    assert err.splitlines()[-1] == "Summary: 1 done, 1 failed.", err
    (failure,) = read_failures(toy.results)
    assert "fault=lost" in failure.name
