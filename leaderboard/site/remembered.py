"""Evidence that keeps each entry's errors between builds, so that a rebuild reads only news."""

import hashlib
from contextlib import suppress
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

from bench.features import Array
from bench.records import PREDICTIONS, RECORD
from bench.runtime import cache as store

from ..entries import Entry
from ..evidence import Evidence, errors_of

_SOURCES = (".py", ".html", ".css", ".js", ".svg", ".yaml", ".md", ".csv")


@cache
def code_stamp() -> str:
    """Changes with any file that has a say in a page. Tracing imports would take far longer."""
    found = hashlib.sha256()
    for package in ("bench", "bench.conf", "bench.leaderboard"):
        root = Path(str(resources.files(package)))
        for top in sorted(root.iterdir()):
            paths = [top] if top.is_file() or top.name == "reference" else sorted(top.rglob("*"))
            for path in paths:
                if path.suffix in _SOURCES:
                    found.update(path.read_bytes())
    return found.hexdigest()


class RememberedEvidence(Evidence):
    def __init__(self, *, scores_only: bool = False) -> None:
        super().__init__(scores_only=scores_only)
        self._stamps: dict[Entry, str] = {}
        self._earlier: dict[str, dict[str, Array]] = {}  # by test set, then by stamp
        self._used: dict[str, dict[str, Array]] = {}

    def stamp(self, entry: Entry) -> str:
        if entry not in self._stamps:
            found = hashlib.sha256(code_stamp().encode())
            for name in (RECORD, PREDICTIONS):
                with suppress(FileNotFoundError):
                    found.update((entry.folder / name).read_bytes())
            self._stamps[entry] = found.hexdigest()[:24]
        return self._stamps[entry]

    def errors_of(self, entry: Entry) -> Array:
        self.test(entry)  # without the data there is no evidence, whatever is remembered
        test, stamp = entry.record.test.hash, self.stamp(entry)
        if test not in self._earlier:
            self._earlier[test], self._used[test] = {}, {}
            with suppress(KeyError):
                self._earlier[test] = store.load(_path(test))
        used = self._used[test]
        if stamp not in used:
            earlier = self._earlier[test].get(stamp)
            used[stamp] = errors_of(self.paired(entry)) if earlier is None else earlier
        return used[stamp]

    def errors(self, entries: list[Entry]) -> Array:
        return np.stack([self.errors_of(entry) for entry in entries])

    def save(self) -> None:
        for test, used in self._used.items():
            if used.keys() - self._earlier[test].keys():
                store.store(_path(test), value=used)


def _path(test: str) -> Path:
    return store.cache_dir() / "board" / f"errors-{test[:32]}.zip"
