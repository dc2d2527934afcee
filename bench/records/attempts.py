"""The last attempt at each pairing and seed: `RESULTS/attempts/PAIRING.SEED.json`.

A record says how a run once went. An attempt says whether that is still what the command gives.
"""

from contextlib import suppress
from pathlib import Path

from bench.records import migrations
from bench.records.schema import Attempt
from bench.runtime.storage import whole_file

_FOLDER = "attempts"
_VERSION_1_FOLDER = "failed"
_UNFINISHED = "The run did not finish: it was stopped or killed, or the disk was full"


def _file(results: Path, attempt: Attempt) -> Path:
    return results / _FOLDER / f"{attempt.pairing_key}.{attempt.seed}.json"


def begin(results: Path, attempt: Attempt) -> None:
    """Withdraw the last answer. Emptying its file works on a full disk too."""
    file = _file(results, attempt)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"")
    with suppress(OSError):
        finish(results, attempt, cause=_UNFINISHED)


def finish(results: Path, attempt: Attempt, **outcome: str) -> None:
    attempt = attempt.model_copy(update=outcome)
    with whole_file(_file(results, attempt)) as draft:
        draft.write_text(attempt.model_dump_json(indent=1) + "\n", encoding="utf-8")


def _read(file: Path) -> Attempt:
    if file.stat().st_size:
        return migrations.read(file, Attempt)
    key, seed, _ = file.name.split(".")
    return Attempt(pairing_key=key, seed=int(seed), name=key, cause=_UNFINISHED)


def read_attempts(results: Path) -> list[Attempt]:
    """Records that were copied in, or made in format version 1, have none."""
    files = (f for d in (_VERSION_1_FOLDER, _FOLDER) for f in sorted(results.glob(f"{d}/*.json")))
    return list({(each.pairing_key, each.seed): each for each in map(_read, files)}.values())


def read_failures(results: Path) -> list[Attempt]:
    return [attempt for attempt in read_attempts(results) if attempt.status != "done"]
