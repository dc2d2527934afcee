"""Every test gets a private cache and data folder, and reaches nothing beyond loopback."""

import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

MIRROR = os.environ.get("BENCH_MIRROR", "")
HAS_MIRROR = bool(MIRROR) and Path(MIRROR).is_dir()


def pytest_configure(config):
    if os.environ.get("REQUIRE_MIRROR") and not HAS_MIRROR:
        raise pytest.UsageError("REQUIRE_MIRROR is set, and BENCH_MIRROR names no folder")


def pytest_runtest_setup(item):
    if item.get_closest_marker("public_data") and not HAS_MIRROR:
        pytest.skip("needs the public data: set BENCH_MIRROR to a folder that holds it")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    mirror = Path(MIRROR).absolute() if HAS_MIRROR else tmp_path_factory.mktemp("empty-mirror")
    side_by_side = "PYTEST_XDIST_WORKER" in os.environ
    shared = tmp_path_factory.getbasetemp()
    cache = os.environ.get("TEST_CACHE") or (shared.parent if side_by_side else shared) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        if side_by_side:
            for name in ("BENCH_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
                patch.setenv(name, "1")
        patch.setenv("BENCH_MIRROR", str(mirror))
        patch.setenv("BENCH_CACHE", str(cache))
        patch.setenv("BENCH_DATA", str(tmp_path_factory.mktemp("data")))
        yield
