"""Registered sets on disk. They are the user's data and no cache, so nothing here is a pickle.

`BENCH_DATA/NAME/` holds `manifest.json` and, for each version, three CSV files that are named by
their checksums. The manifest is written last, so that a version appears at one stroke.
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
from bench.dataset import ALSO, RELATION
from bench.errors import DataUnavailable, InputError
from bench.runtime.storage import whole_file
from bench.userdata.properties import knowledge
from bench.userdata.settings import Settings

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
Part = Literal["molecules", "rows", "log"]
_OWN_FILE = re.compile(r"(molecules|rows|log)-[0-9a-f]{12}\.csv|\.[0-9a-f]{32}\.draft")
_NUMBERS = {"value": float, "sd": float, "row": int}
_SINCE_FORMAT_2 = {
    "molecules": {RELATION: "="},
    "rows": {RELATION: "=", "file": ""},
    "log": {"file": ""},
}


class Manifest(BaseModel, frozen=True, allow_inf_nan=False):
    """One version of a set."""

    version: int = 1
    source: str  # the file's name
    appended: int = 0  # how many files have followed it
    quantity: str  # the name of the target column
    unit: str
    property: str = ""
    given_unit: str | None = None
    tolerance: float = Field(gt=0)
    split: str  # in words
    test_rows_lost: int = 0  # that the file marks as test rows, and that could not be used
    has_exact_subset: bool = False  # the test set has both bounds and exact values
    settings: Settings | None = None  # the defaults for the next version
    columns: dict[Literal["smiles", "id"], str] = {}  # those that the user named
    conditions: dict[str, str] = {}  # the type of measurement and the solvent, by column
    checksums: dict[Part, Annotated[str, Field(pattern="^[0-9a-f]{64}$")]] = Field(min_length=3)

    def file(self, part: Part) -> str:
        return f"{part}-{self.checksums[part][:12]}.csv"


def data_dir() -> Path:
    folder = os.environ.get("BENCH_DATA") or platformdirs.user_data_dir("qspr-bench")
    return Path(folder).expanduser().absolute()


def stored_names() -> list[str]:
    return sorted(path.parent.name for path in data_dir().glob(f"[!.]*/{MANIFEST}"))


def own_property(name: str) -> str:
    """The property of a set that shares none with another."""
    return f"own_{name}"


class Damaged(DataUnavailable):
    """A set's file is lost or changed."""


def _damaged(name: str, cause: str) -> Damaged:
    return Damaged(
        f"The data set in {data_dir() / name} is damaged: {cause}. "
        f"Register it again: bench data add FILE --name {name} --replace"
    )


def read_history(name: str) -> list[Manifest]:
    """Every version, the newest last."""
    try:
        content = json.loads((data_dir() / name / MANIFEST).read_bytes())
        if (version := content["schema_version"]) > FORMAT_VERSION:
            raise DataUnavailable(
                f"The data set {name} has format version {version}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade qspr-bench."
            )
        first, *later = content["versions"] if version > 1 else [content]
        if not first.get("property"):
            found = knowledge().default_property(first["unit"], first["quantity"])
            first["property"] = found or own_property(name)
        return list(map(Manifest.model_validate, (first, *later)))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, InputError):
        raise _damaged(name, f"{MANIFEST} cannot be read") from None


def read_manifest(name: str, version: int | None = None) -> Manifest:
    """By default of the newest version."""
    history = read_history(name)
    if version is not None and not 1 <= version <= len(history):
        raise InputError(f"{name} has no version {version}. Its newest is {len(history)}.")
    return history[(version or 0) - 1]


def read_part(name: str, part: Part, version: int | None = None) -> pd.DataFrame:
    manifest = read_manifest(name, version)
    try:
        data = (data_dir() / name / manifest.file(part)).read_bytes()
    except OSError:
        raise _damaged(name, f"{manifest.file(part)} cannot be read") from None
    if hashlib.sha256(data).hexdigest() != manifest.checksums[part]:
        raise _damaged(name, f"{manifest.file(part)} has been changed")
    return decode(part, data)


def decode(part: Part, data: bytes) -> pd.DataFrame:
    frame = pd.read_csv(io.BytesIO(data), dtype=str, keep_default_na=False)
    for column, texts in frame.items():
        kind = float if column.startswith(ALSO) else _NUMBERS.get(column)
        frame[column] = texts.replace("", "nan").map(kind).astype(kind) if kind else unguard(texts)
    return frame.assign(**{k: v for k, v in _SINCE_FORMAT_2[part].items() if k not in frame})


def encode(frames: dict[Part, pd.DataFrame]) -> dict[Part, bytes]:
    return {part: csv_text(rounded(frame)).encode() for part, frame in frames.items()}


def rounded(frame: pd.DataFrame) -> pd.DataFrame:
    """To twelve digits, so that 25.1 °C is stored as 298.25 K."""
    return frame.assign(**frame.select_dtypes(float).map(lambda value: float(f"{value:.12g}")))


def load_rows(name: str, side: str, version: int | None = None) -> pd.DataFrame:
    molecules = read_part(name, "molecules", version).set_index("id")
    bounds = [RELATION] * bool(molecules[RELATION].ne("=").any())
    also = [column for column in molecules if column.startswith(ALSO) and side == "train"]
    return molecules.loc[molecules["side"] == side, ["smiles", "value", "sd", *bounds, *also]]


def load_log(name: str, version: int | None = None) -> pd.DataFrame:
    return read_part(name, "log", version)


def load_replicates(name: str, version: int | None = None) -> pd.DataFrame:
    """The exact training measurements before merging, under the ids of their molecules."""
    rows = read_part(name, "rows", version).query("outcome == 'train' and relation == '='")
    return pd.DataFrame({"id": rows["molecule"], "value": rows["value"], "source": name})


def require_own_folder(name: str) -> None:
    folder = data_dir() / name
    files = [path.name for path in folder.iterdir()] if folder.exists() else []
    if files and not any(_OWN_FILE.fullmatch(file) for file in files):
        raise InputError(f"{folder} exists and holds no data set. Choose another name.")


def write_set(name: str, history: list[Manifest], parts: dict[Part, bytes]) -> None:
    """`parts` are those of the newest version. No file is ever deleted."""
    versions = [manifest.model_dump(mode="json", exclude_defaults=True) for manifest in history]
    text = json.dumps({"schema_version": FORMAT_VERSION, "versions": versions}, indent=1)
    files = {history[-1].file(part): data for part, data in parts.items()}
    for file, data in (files | {MANIFEST: f"{text}\n".encode()}).items():
        with whole_file(data_dir() / name / file) as draft:
            draft.write_bytes(data)
