"""Many small cached values by key, read in a time that depends little on how many there are.

A shelf is a folder of SQLite files. Each is written whole and never changed, so none is locked,
which would fail on a cluster's network file system. Files of like size are merged, so few exist.
"""

import json
import logging
import pickle
import sqlite3
import uuid
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import cloudpickle

from bench.runtime.storage import whole_file

log = logging.getLogger(__name__)
_SCHEMA = "PRAGMA journal_mode=OFF; CREATE TABLE entries (key TEXT PRIMARY KEY, value BLOB)"
_INSERT = "INSERT OR IGNORE INTO entries VALUES (?, ?)"
_SELECT = "SELECT value FROM entries WHERE key IN (SELECT value FROM json_each(?))"


@contextmanager
def _reading(file: Path) -> Iterator[sqlite3.Connection]:
    """The block ends early if the file proves damaged. One that was merged away seems empty."""
    try:
        database = sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)
    except sqlite3.OperationalError:
        (database := sqlite3.connect(":memory:")).executescript(_SCHEMA)
    try:
        with closing(database):
            yield database
    except (sqlite3.DatabaseError, zlib.error, TypeError) as damage:
        log.warning("Rebuilding the damaged cache entry %s (%s)", file, damage)
        file.unlink(missing_ok=True)


def _rows(file: Path) -> Iterator[Any]:
    with _reading(file) as database:
        yield from database.execute("SELECT * FROM entries")


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def _files(self) -> set[Path]:
        return set(self.folder.glob("*-*.shelf1"))

    def read(self, keys: Iterable[str]) -> dict[str, Any]:
        """The values that the shelf has."""
        wanted, found, tried = set(keys), dict[str, Any](), set[Path]()
        # Listed again each time, to follow the values of a file that was merged meanwhile.
        while (missing := wanted - found.keys()) and (files := self._files() - tried):
            tried.add(file := max(files))
            pickles = []
            with _reading(file) as database:
                rows = database.execute(_SELECT, [json.dumps(list(missing))])
                pickles = [zlib.decompress(value) for (value,) in rows]
            found.update(map(pickle.loads, pickles))
        return found

    def add(self, values: Mapping[str, Any]) -> None:
        if not values:
            return
        count, absorbed = len(values), []
        for file in sorted(self._files()):
            if (size := int(file.name.partition("-")[0])) <= 2 * count:
                count += size
                absorbed.append(file)
        # The key is packed with its value, so that zlib's checksum covers both.
        packed = ((item[0], zlib.compress(cloudpickle.dumps(item), 1)) for item in values.items())
        path = self.folder / f"{count:012}-{uuid.uuid4().hex}.shelf1"
        try:
            with (
                whole_file(path) as draft,
                closing(sqlite3.connect(f"{draft.as_uri()}?nolock=1", uri=True)) as database,
            ):
                database.executescript(_SCHEMA)
                database.executemany(_INSERT, packed)
                for file in absorbed:
                    database.executemany(_INSERT, _rows(file))
                database.commit()
        except sqlite3.OperationalError as error:  # such as a full disk
            raise OSError(f"Cannot write to the cache in {self.folder}: {error}") from error
        for file in absorbed:
            file.unlink(missing_ok=True)
