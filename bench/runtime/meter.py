"""What a piece of work cost."""

import platform
import resource
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.runtime import limits, workers


@dataclass
class Cost:
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    peak_memory_mb: float = 0.0


def total(costs: Iterable[Cost]) -> Cost:
    parts = list(costs)
    return Cost(
        sum(part.seconds for part in parts),
        sum(part.cpu_seconds for part in parts),
        max((part.peak_memory_mb for part in parts), default=0.0),
    )


def _cpu_seconds() -> float:
    """With those of finished child processes, such as an outside program."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _largest_child_mb() -> float:
    unit = 1 if platform.system() == "Darwin" else 1024
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * unit / 1e6


@contextmanager
def measured() -> Iterator[Cost]:
    """Memory is sampled, since the system's own peak would span a worker's earlier fits."""
    cost, done, process = Cost(), threading.Event(), psutil.Process()

    def sample() -> None:
        cost.peak_memory_mb = max(cost.peak_memory_mb, process.memory_info().rss / 1e6)

    def watch() -> None:
        while not done.wait(0.05):
            sample()

    largest_child = _largest_child_mb()
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start, cpu_start = time.perf_counter(), _cpu_seconds()
    try:
        yield cost
    finally:
        done.set()
        watcher.join()
        sample()
        cost.seconds = time.perf_counter() - start
        cost.cpu_seconds = _cpu_seconds() - cpu_start
        if _largest_child_mb() > largest_child:
            cost.peak_memory_mb = max(cost.peak_memory_mb, _largest_child_mb())


def hardware() -> dict[str, Any]:
    processor = platform.processor()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():  # on Linux, `platform` gives no model name
        names = (line for line in cpuinfo.read_text().splitlines() if "model name" in line)
        processor = next(names, f":{processor}").partition(":")[2].strip()
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": processor,
        "threads": workers.thread_count(),
        "memory_gb": round(limits.memory_limit() / 1e9),
    }
