"""Registered sets on disk. They are the user's data and no cache, so nothing here is a pickle.

`BENCH_DATA/NAME/` holds `manifest.json` and three CSV files that are named by their checksums.
The manifest is written last, so that a set is replaced at one stroke.
"""

import hashlib
import io
import json
import os
import re
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import platformdirs
from pydantic import BaseModel, Field

from bench.data.writing import csv_text, unguard
from bench.errors import DataUnavailable, InputError
from bench.runtime.storage import whole_file

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
Part = Literal["molecules", "rows", "log"]
_OWN_FILE = re.compile(r"(molecules|rows|log)-[0-9a-f]{12}\.csv|\.[0-9a-f]{32}\.draft")
_NUMBERS = {"value": float, "sd": float, "row": int}


class Manifest(BaseModel, frozen=True, allow_inf_nan=False):
    schema_version: int = FORMAT_VERSION
    source: str  # the file's name
    quantity: str
    unit: str
    property: str = ""  # the default follows from the unit
    given_unit: str | None = None
    tolerance: float = Field(gt=0)
    split: str  # in words
    test_rows_lost: int = 0  # that the file marks as test rows, and that could not be used
    checksums: dict[Part, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(min_length=3)

    def file(self, part: Part) -> str:
        return f"{part}-{self.checksums[part][:12]}.csv"


def data_dir() -> Path:
    folder = os.environ.get("BENCH_DATA") or platformdirs.user_data_dir("qspr-bench")
    return Path(folder).expanduser().absolute()


def stored_names() -> list[str]:
    return sorted(path.parent.name for path in data_dir().glob(f"[!.]*/{MANIFEST}"))


def _damaged(name: str, cause: str) -> DataUnavailable:
    return DataUnavailable(
        f"The data set in {data_dir() / name} is damaged: {cause}. "
        f"Register it again: bench data add FILE --name {name} --replace"
    )


def read_manifest(name: str) -> Manifest:
    try:
        content = json.loads((data_dir() / name / MANIFEST).read_bytes())
        if (version := content["schema_version"]) > FORMAT_VERSION:
            raise DataUnavailable(
                f"The data set {name} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade qspr-bench."
            )
        return Manifest.model_validate(content)
    except (OSError, ValueError, KeyError, TypeError):
        raise _damaged(name, f"{MANIFEST} cannot be read") from None


def read_part(name: str, part: Part) -> pd.DataFrame:
    manifest = read_manifest(name)
    try:
        data = (data_dir() / name / manifest.file(part)).read_bytes()
    except OSError:
        raise _damaged(name, f"{manifest.file(part)} cannot be read") from None
    if hashlib.sha256(data).hexdigest() != manifest.checksums[part]:
        raise _damaged(name, f"{manifest.file(part)} has been changed")
    frame = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)
    for column, texts in frame.items():
        kind = _NUMBERS.get(column)
        frame[column] = texts.replace("", "nan").map(kind) if kind else unguard(texts)
    return frame


def load_rows(name: str, side: str) -> pd.DataFrame:
    molecules = read_part(name, "molecules")
    return molecules[molecules["side"] == side].set_index("id")[["smiles", "value", "sd"]]


def load_log(name: str) -> pd.DataFrame:
    return read_part(name, "log")


def load_replicates(name: str) -> pd.DataFrame:
    """The training measurements before merging, under the ids of their molecules."""
    rows = read_part(name, "rows").query("outcome == 'train'")
    return pd.DataFrame({"id": rows["molecule"], "value": rows["value"], "source": name})


def encode(frames: dict[Part, pd.DataFrame]) -> dict[Part, bytes]:
    # Twelve digits, so that 25.1 °C is stored as 298.25 K.
    def rounded(frame: pd.DataFrame) -> pd.DataFrame:
        floats = frame.select_dtypes(float)
        return frame.assign(**floats.map(lambda value: float(f"{value:.12g}")))

    return {part: csv_text(rounded(frame)).encode() for part, frame in frames.items()}


def require_own_folder(name: str) -> None:
    folder = data_dir() / name
    files = [path.name for path in folder.iterdir()] if folder.exists() else []
    if files and not any(_OWN_FILE.fullmatch(file) for file in files):
        raise InputError(f"{folder} exists and holds no data set. Choose another name.")


def write_set(name: str, manifest: Manifest, parts: dict[Part, bytes]) -> None:
    """Other files in the set's folder are the user's, and are left alone."""
    folder = data_dir() / name
    files = {manifest.file(part): data for part, data in parts.items()}
    files[MANIFEST] = (manifest.model_dump_json(indent=1) + "\n").encode()
    for file, data in files.items():
        with whole_file(folder / file) as draft:
            draft.write_bytes(data)
    for path in folder.iterdir():
        if _OWN_FILE.fullmatch(path.name) and path.name not in files:
            path.unlink()
