"""What a piece of work cost."""

import platform
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from bench.runtime import workers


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


@contextmanager
def measured() -> Iterator[Cost]:
    """Memory is sampled, since the system's own peak would span a worker's earlier fits."""
    cost, done, process = Cost(), threading.Event(), psutil.Process()

    def sample() -> None:
        cost.peak_memory_mb = max(cost.peak_memory_mb, process.memory_info().rss / 1e6)

    def watch() -> None:
        while not done.wait(0.05):
            sample()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start, cpu_start = time.perf_counter(), time.process_time()
    try:
        yield cost
    finally:
        done.set()
        watcher.join()
        sample()
        cost.seconds = time.perf_counter() - start
        cost.cpu_seconds = time.process_time() - cpu_start


def hardware() -> dict[str, Any]:
    processor = platform.processor()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():  # on Linux, `platform` gives no model name
        names = (line for line in cpuinfo.read_text().splitlines() if "model name" in line)
        processor = next(names, f":{processor}").partition(":")[2].strip()
    return {
        "system": f"{platform.system()} {platform.machine()}",
        "processor": processor,
        "threads": workers.thread_count(),
        "memory_gb": round(psutil.virtual_memory().total / 1e9),
    }
