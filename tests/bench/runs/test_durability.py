import errno
import os
import signal

import pytest

from bench.records.attempts import read_failures
from bench.runtime import storage

NESTED = ["-m", "seed=0,1", "protocol=nested", "protocol.resamples=2"]


@pytest.mark.parametrize(
    ("name", "status", "search"),
    [
        ("SIGKILL", -signal.SIGKILL, ["search=grid"]),
        ("SIGINT", 130, ["search=tpe", "search.trials=12"]),
    ],
)
def test_a_killed_sweep_resumes_to_the_same_scores(
    toy, other, fits, new_cache, name, status, search
):
    assert other.cli(*NESTED, *search) == 0
    whole = fits()
    new_cache("broken")
    sweep = toy.start(*NESTED, *search, BENCH_THREADS="1", BENCH_TOY_SIGNAL=f"{whole + 73}:{name}")
    _, err = sweep.communicate(timeout=120)  # returns only once the worker has gone too
    assert sweep.returncode == status
    assert "Traceback" not in err
    assert len(toy.stored()) == 1
    assert toy.cli(*NESTED, *search) == 0
    assert toy.stored() == other.stored()
    assert fits() - 2 * whole <= 5  # the folds of the one interrupted point


def test_two_sweeps_share_a_cache_and_a_results_folder(toy, other, new_cache):
    words = ["-m", "task=toy,toy_small", "seed=0,1,2", "search=grid"]
    other.cli(*words)
    new_cache()
    sweeps = [toy.start(*words) for _ in range(2)]
    for sweep in sweeps:
        _, err = sweep.communicate(timeout=120)
        assert sweep.returncode == 0, err
    assert len(toy.stored()) == 6
    assert toy.stored() == other.stored()


@pytest.mark.parametrize("damage", ["truncated", "flipped"])
def test_damaged_cache_entries_are_rebuilt(toy, other, new_cache, damage):
    cache = new_cache()
    other.run("protocol=nested", "protocol.resamples=2")
    entries = list(cache.rglob("*.zip"))
    assert len(entries) > 10
    for entry in entries:
        data = bytearray(entry.read_bytes())
        data[45] ^= 0xFF  # inside the first member
        entry.write_bytes(data[: len(data) // 2] if damage == "truncated" else data)
    toy.run("protocol=nested", "protocol.resamples=2")
    assert toy.stored() == other.stored()


def test_a_full_disk_is_a_clear_error_and_spoils_no_record(toy, monkeypatch):
    toy.run()
    before = toy.stored()

    def flush(path):
        if toy.results in path.parents:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(path))

    with monkeypatch.context() as patch:
        patch.setattr(storage, "_flush", flush)
        assert "The disk is full" in toy.run("seed=1").reason
    assert toy.stored() == before
    assert not list(toy.results.rglob("*.draft"))
    assert toy.run("seed=1").status == "done"


def test_success_clears_an_earlier_failure(toy, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("BENCH_TOY_LOG", "/no/such/folder/log")
        assert toy.run("seed=71").status == "failed"
    assert read_failures(toy.results)
    assert toy.run("seed=71").status == "done"
    assert not read_failures(toy.results)
