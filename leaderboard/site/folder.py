"""The site's folder. A part whose inputs have not changed since the last build is left in place."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

from pydantic import Field, ValidationError

from bench.errors import InputError
from bench.runtime.folders import Listing, refuse_foreign, replace_files

LISTING = ".qspr-bench-site.json"
FRONT = "index.html"
Files = Mapping[str, str | bytes]


class _Listing(Listing):
    parts: dict[str, list[str]] = Field(default_factory=dict)  # files, by a digest of inputs


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self._earlier = _Listing.model_validate_json((path / LISTING).read_bytes())
        except FileNotFoundError:
            self._earlier = _Listing()
        except ValidationError:
            raise InputError(f"{path / LISTING} is damaged. Choose a new folder.") from None
        refuse_foreign(path, [FRONT], self._earlier.files)  # now, not after the work
        self._files: dict[str, str | bytes] = {}
        self._parts: dict[str, list[str]] = {}
        self._holds = cache(lambda name: (path / name).is_file())  # parts share drawings

    def add(self, files: Files) -> None:
        self._files.update(files)

    def add_part(self, stamp: str, make: Callable[[], Files]) -> None:
        """`stamp` is a digest of everything that the files depend on."""
        names = self._earlier.parts.get(stamp) if self._earlier.finished else None
        if names is None or not all(map(self._holds, names)):
            self.add(files := make())
            names = list(files)
        self._parts[stamp] = names

    def write(self) -> Path:
        names = sorted(set(self._files).union(*self._parts.values()))
        listing = _Listing(files=names, parts=self._parts)
        replace_files(self.path / LISTING, self._earlier.files, listing, self._files)
        return self.path / FRONT
