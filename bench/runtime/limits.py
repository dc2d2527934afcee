"""What the harness refuses."""

import psutil

from bench.errors import InputError

MAX_ROWS = 1_000_000
MAX_FILE_BYTES = 1_000_000_000
MAX_HEAVY_ATOMS = 500


def require_memory(needed_bytes: float, what: str) -> None:
    total = psutil.virtual_memory().total
    if needed_bytes > total:
        raise InputError(
            f"{what} needs about {needed_bytes / 1e9:.1f} GB of memory, "
            f"and this machine has {total / 1e9:.1f} GB."
        )
