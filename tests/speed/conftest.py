"""Each figure is a ratio to a peer that is timed in the same run. Run with `make speed`."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

from bench.baselines.programs import environment_folder
from bench.chem.parse import parse_fault
from bench.runtime import cache
from bench.tasks import melting_open, melting_point

_figures = {}


def cpu_seconds():
    """Of this process and all that it started, whether they have ended or not."""
    total = sum(os.times()[:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return total


@pytest.fixture
def compare(benchmark, request):
    """`compare(ours, peer)` times both once, reports the ratio, and returns both results.

    Without a peer it times ours alone. Further figures go in `benchmark.extra_info`.
    """
    _figures[request.node.name] = info = benchmark.extra_info

    def timed(side, function):
        cpu, start = cpu_seconds(), time.perf_counter()
        result = function()
        info[f"{side}_seconds"] = time.perf_counter() - start
        info.setdefault(f"{side}_cpu", cpu_seconds() - cpu)
        return result

    def run(ours, peer=None):
        theirs = timed("peer", peer) if peer else None
        mine = benchmark.pedantic(timed, ("our", ours), rounds=1)
        if "peer_seconds" in info:
            info["times_faster"] = info["peer_seconds"] / info["our_seconds"]
        return mine, theirs

    return run


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `bench` as a process, in a folder and with registered sets of the test's own."""
    monkeypatch.setenv("BENCH_DATA", str(tmp_path / "sets"))

    def run(*arguments):
        subprocess.run([sys.executable, "-m", "bench", *arguments], cwd=tmp_path, check=True)

    return run


@pytest.fixture
def peak_bytes(tmp_path):
    """Runs a command, and gives the memory of all its processes together."""

    def run(command):
        process, peak = psutil.Popen(command, cwd=tmp_path), 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                members = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in members))
            time.sleep(0.05)
        assert process.returncode == 0
        return peak

    return run


@pytest.fixture(scope="session")
def program():
    """A peer's program in an environment of its own, as docs/speed.md says to make it."""

    def found(environment, name):
        if not (path := environment_folder(environment) / "bin" / name).exists():
            pytest.skip(f"There is no {path}. See docs/speed.md.")
        return path

    return found


def _chembl():
    file = Path(os.environ["BENCH_MIRROR"], "Mengjintao/SolCuration/cure/chembl_cure.csv")
    return pd.read_csv(file).rename(columns={"logS": "value"})[["smiles", "value"]]


@pytest.fixture(scope="session")
def drug_like():
    """That many of ChEMBL's molecules, with their solubilities."""
    return lambda count: _chembl().sample(count, random_state=1, ignore_index=True)


@pytest.fixture(scope="session")
def varied():
    """That many distinct real molecules: ChEMBL's, those of patents, and common chemicals."""
    sources = [_chembl()["smiles"], melting_point.load_all()["smiles"], melting_open._structures()]
    smiles = pd.concat(sources).drop_duplicates().sample(frac=1, random_state=0)

    def first(count):
        some = smiles[: count + 10 + count // 20]
        readable = some[some.map(parse_fault) == ""][:count]
        assert len(readable) == count
        return readable.reset_index(drop=True)

    return first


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
