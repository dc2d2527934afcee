"""A report's folder, and `report.json`, which says what the folder is and which files are ours."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from bench.errors import InputError
from bench.runtime.storage import whole_file

MANIFEST = "report.json"
PAGE = "index.html"


class Manifest(BaseModel):
    schema_version: Literal[1] = 1
    kind: str
    title: str
    task: str
    run_id: str | None
    files: list[str] = []


def default_folder(results: Path, name: str) -> Path:
    """Where the leaderboard looks for a report."""
    return results / "reports" / name


def replaceable_files(folder: Path, kind: str) -> list[Path]:
    """What an earlier report of this kind left. Refuses a folder that is someone else's."""
    present = list(folder.iterdir()) if folder.exists() else []
    if not present:
        return []
    try:
        earlier = Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, ValidationError):
        earlier = None
    if earlier is None or earlier.kind != kind:
        raise InputError(
            f"{folder} holds files that are no {kind} report. Choose a new or empty folder."
        )
    return [path for path in present if path.name in earlier.files]


def write_folder(folder: Path, manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Replace an earlier report, and leave alone whatever else has been put beside it."""
    stale = replaceable_files(folder, manifest.kind)
    for path in (folder / name for name in files):
        if path.exists() and path not in stale:
            raise InputError(f"{path} is in the way. Move it, or choose another folder.")
    # The page goes first and comes last, so an interrupted folder never looks finished.
    for path in sorted(stale, key=lambda path: path.name != PAGE):
        path.unlink()
    listing = manifest.model_copy(update={"files": sorted(files)}).model_dump_json(indent=1)
    contents = {MANIFEST: f"{listing}\n".encode(), **files}
    for name in sorted(contents, key=lambda name: name == PAGE):
        with whole_file(folder / name) as draft:
            draft.write_bytes(contents[name])
