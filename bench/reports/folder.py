"""A report's folder, and `report.json`, which says what the folder is and which files are ours."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from bench.errors import InputError
from bench.runtime.folders import Listing, replace_files

MANIFEST = "report.json"
PAGE = "index.html"


class Manifest(Listing):
    kind: str
    title: str
    task: str
    run_id: str | None
    # Whose rows it may show. The site publishes it only if all of them are public.
    trains: tuple[str, ...] = ()
    own_molecules: bool = True  # a report that does not say may show anything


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
    earlier = [path.name for path in replaceable_files(folder, manifest.kind)]
    listing = manifest.model_copy(update={"files": sorted(files)})
    replace_files(folder / MANIFEST, earlier, listing, files)
