"""The cache: things that can be made again, in plain files that several processes may share.

Entries are pickles inside a zip file, whose checksum shows damage. There is no shared database,
because SQLite's locks fail on the network file systems of clusters.
"""

import hashlib
import json
import logging
import os
import pickle
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
import platformdirs
from filelock import FileLock

from bench.runtime.storage import whole_file

T = TypeVar("T")
log = logging.getLogger(__name__)


def cache_dir() -> Path:
    folder = os.environ.get("BENCH_CACHE") or platformdirs.user_cache_dir("qspr-bench")
    return Path(folder).expanduser().absolute()


def digest(*parts: Any) -> str:
    """A stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def lock(path: Path) -> FileLock:
    """A lock on `path` between processes, released by the system if its holder dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(f"{path}.lock")


def store(path: Path, *, compress: bool = False, **members: Any) -> None:
    method = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w", method, compresslevel=1) as archive:
        for name, value in members.items():
            archive.writestr(name, cloudpickle.dumps(value))


def load(path: Path, member: str = "value") -> Any:
    """One member of an entry. Raises KeyError if it is absent, or damaged (and then removed)."""
    try:
        with zipfile.ZipFile(path) as archive:
            data = archive.read(member)
    except FileNotFoundError:
        raise KeyError(path) from None
    except MemoryError:
        raise
    except Exception as damage:  # zipfile has no one error for a damaged file
        log.warning("Rebuilding the damaged cache entry %s (%s)", path, damage)
        path.unlink(missing_ok=True)
        raise KeyError(path) from None
    return pickle.loads(data)


def remember(name: str, compute: Callable[[], T]) -> T:
    """The entry `name` (a path in the cache), computed by one process if it is not there."""
    path = cache_dir() / f"{name}.zip"
    with lock(path):
        try:
            value: T = load(path)
        except KeyError:
            value = compute()
            store(path, value=value)
    return value
