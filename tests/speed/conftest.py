"""Each figure is a ratio to a peer that is timed in the same run. Run with `make speed`."""

import time

import pytest

from bench.runtime import cache

_figures = {}


@pytest.fixture
def compare(benchmark, request):
    """`compare(ours, peer)` times both once, reports the ratio, and returns both results.

    Without a peer it times ours alone. Further figures go in `benchmark.extra_info`.
    """
    _figures[request.node.name] = info = benchmark.extra_info

    def timed(name, function):
        start = time.perf_counter()
        result = function()
        info[name] = time.perf_counter() - start
        return result

    def run(ours, peer=None):
        theirs = timed("peer_seconds", peer) if peer else None
        mine = benchmark.pedantic(timed, ("our_seconds", ours), rounds=1)
        if peer:
            info["times_faster"] = info["peer_seconds"] / info["our_seconds"]
        return mine, theirs

    return run


@pytest.fixture
def no_cached_fits(tmp_path, monkeypatch):
    """A cache that shares the usual one's data and features, and has no fit."""
    folder = tmp_path / "cache"
    folder.mkdir()
    for shared in cache.cache_dir().glob("*"):
        if shared.name != "fits":
            (folder / shared.name).symlink_to(shared)
    monkeypatch.setenv("BENCH_CACHE", str(folder))


def pytest_terminal_summary(terminalreporter):
    for name, info in _figures.items():
        figures = (f"{k}={v:.4g}" if isinstance(v, float) else f"{k}={v}" for k, v in info.items())
        terminalreporter.write_line(f"{name}: {', '.join(figures)}")
