"""The site's folder. A list of our files lets a rebuild leave every other file alone."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bench.errors import InputError
from bench.runtime.storage import whole_file

LISTING = ".qspr-bench-site.json"


class _Listing(BaseModel):
    schema_version: Literal[1] = 1
    files: list[str]


def _our_files(out: Path) -> set[str]:
    try:
        return set(_Listing.model_validate_json((out / LISTING).read_bytes()).files)
    except FileNotFoundError:
        return set()
    except ValidationError:
        raise InputError(f"{out / LISTING} is damaged. Choose a new folder.") from None


def _list(out: Path, names: set[str]) -> None:
    with whole_file(out / LISTING) as draft:
        draft.write_text(_Listing(files=sorted(names)).model_dump_json(indent=1), encoding="utf-8")


def refuse_foreign(out: Path, names: set[str]) -> None:
    for name in sorted(names - _our_files(out)):
        if os.path.lexists(out / name):
            raise InputError(
                f"{out / name} is not from `bench board`, and would be overwritten. "
                "Choose another folder with --out."
            )


def write_site(out: Path, files: Mapping[str, str | bytes]) -> None:
    refuse_foreign(out, set(files))
    earlier, root = _our_files(out), out.resolve()
    _list(out, earlier | set(files))  # first, so that an interrupted build can be repeated
    for name, content in files.items():
        path = out / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # a link put in its place must not be written through
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    for stale in (out / name for name in earlier - set(files)):
        if stale.parent.resolve().is_relative_to(root):
            stale.unlink(missing_ok=True)
            with suppress(OSError):  # it holds something else
                stale.parent.rmdir()
    _list(out, set(files))
