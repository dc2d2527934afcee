"""A folder that is written again and again. A list of our files lets every other file stay."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from bench.errors import InputError
from bench.runtime.storage import whole_file


class Listing(BaseModel):
    schema_version: Literal[1] = 1
    files: list[str] = []  # relative to the listing's folder
    finished: bool = True  # false while they are being replaced


def refuse_foreign(folder: Path, names: Iterable[str], ours: Iterable[str]) -> None:
    for name in sorted(set(names).difference(ours)):
        if os.path.lexists(folder / name):
            raise InputError(
                f"{folder / name} is in the way, and would be overwritten. "
                "Move it, or choose another folder with --out."
            )


def _note(path: Path, listing: Listing) -> None:
    with whole_file(path) as draft:
        draft.write_text(listing.model_dump_json() + "\n", encoding="utf-8")


def replace_files(
    path: Path, earlier: Iterable[str], listing: Listing, files: Mapping[str, str | bytes]
) -> None:
    """Store `listing` at `path` and `files` beside it. Earlier files that it lacks are removed."""
    folder, earlier = path.parent, set(earlier)
    refuse_foreign(folder, files, earlier)
    # All are listed first, so that interrupted work can be repeated.
    both = sorted(earlier.union(listing.files))
    _note(path, listing.model_copy(update={"files": both, "finished": False}))
    for stale in (folder / name for name in earlier.difference(listing.files)):
        if stale.parent.resolve().is_relative_to(folder.resolve()):
            stale.unlink(missing_ok=True)
            with suppress(OSError):  # it holds something else
                stale.parent.rmdir()
    for parent in {(folder / name).parent for name in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        file = folder / name
        file.unlink(missing_ok=True)  # a link put in its place must not be written through
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    _note(path, listing)
