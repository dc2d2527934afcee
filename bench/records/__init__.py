"""Records on disk: `RESULTS/RUN_ID/` holds `record.json`, `predictions.csv`, `validation.csv`."""

import hashlib
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd

from bench.errors import InputError, unknown_name
from bench.records import migrations
from bench.records.schema import Record
from bench.runtime.storage import whole_folder

RECORD = "record.json"
PREDICTIONS = "predictions.csv"  # id,prediction[,std]
VALIDATION = "validation.csv"  # id,resample,prediction


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def write_record(
    results: Path,
    record: Record,
    predictions: pd.DataFrame | None,
    validation: pd.DataFrame | None = None,
    *,
    replace: bool = False,
) -> Path:
    """Write a new record whole or not at all. The frames are indexed by id."""
    folder = results / record.run_id
    with whole_folder(folder, replace=replace) as draft:
        for name, frame in ((PREDICTIONS, predictions), (VALIDATION, validation)):
            if frame is not None:
                frame.to_csv(draft / name, index_label="id", lineterminator="\n")
        if record.run:
            checksums = {file.name: _checksum(file) for file in sorted(draft.iterdir())}
            run = record.run.model_copy(update={"checksums": checksums})
            record = record.model_copy(update={"run": run})
        (draft / RECORD).write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")
    return folder


def _checksum(file: Path) -> str:
    # Git may check a file out with Windows line ends.
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def damaged_files(folder: Path, record: Record) -> list[str]:
    """The CSV files of a run that are gone, or are not as they were written."""
    checksums = record.run.checksums if record.run else {}
    return [
        name
        for name in (PREDICTIONS, VALIDATION)
        if name in checksums
        and not ((folder / name).is_file() and _checksum(folder / name) == checksums[name])
    ]


def read_record(folder: Path) -> Record:
    return migrations.read(folder / RECORD, Record)


def read_predictions(folder: Path, name: str = PREDICTIONS) -> pd.DataFrame | None:
    """A record's predictions by id, or None where it stores scores only."""
    path = folder / name
    if not path.exists():
        return None
    try:
        frame = pd.read_csv(
            path,
            index_col="id",
            dtype={"id": str, "prediction": float},
            keep_default_na=False,
            float_precision="round_trip",
        )
        if "prediction" not in frame:
            raise KeyError("prediction")
        return frame
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is not a valid predictions file: {error}") from error


def record_folders(results: Path) -> list[Path]:
    """The finished records in a results folder. Drafts start with a dot, and are passed over."""
    return sorted(path.parent for path in results.glob(f"[!.]*/{RECORD}"))


def find_record(run_id: str, *places: Path) -> Path:
    """The folder of the record whose id is, or alone starts with, `run_id`. Places go in order."""
    folders = {f.name: f for place in reversed(places) for f in record_folders(place)}
    if run_id in folders:
        return folders[run_id]
    for place in places:
        matches = [n for n, f in folders.items() if n.startswith(run_id) and f.parent == place]
        if len(matches) > 1:
            raise InputError(f"{run_id!r} could be any of: {', '.join(sorted(matches))}")
        if matches:
            return folders[matches[0]]
    raise unknown_name(f"run in {places[0]}", run_id, folders)
