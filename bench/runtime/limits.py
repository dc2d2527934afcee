"""What the harness refuses."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from bench.errors import InputError

MAX_ROWS = 1_000_000
MAX_FILE_BYTES = 1_000_000_000
MAX_HEAVY_ATOMS = 500


_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def _cgroup_limits() -> Iterator[int]:
    """Of this process's control groups and all above them, as a container or Slurm sets them."""
    lines = _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1, version 2
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # hidden from us, or "max"
                yield int((_CGROUPS / controllers / folder / name).read_text())


def memory_limit() -> int:
    """The bytes that this process and its workers may use."""
    return min([psutil.virtual_memory().total, *_cgroup_limits()])


def require_memory(needed_bytes: float, what: str) -> None:
    if needed_bytes > (limit := memory_limit()):
        raise InputError(
            f"{what} needs about {needed_bytes / 1e9:.1f} GB of memory, "
            f"and this process may use {limit / 1e9:.1f} GB."
        )
