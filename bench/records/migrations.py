"""Stored JSON of an earlier format version, as the current one has it. Files are not rewritten."""

import json
import re
import shlex
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from bench.errors import InputError
from bench.records.schema import SCHEMA_VERSION, Record

Stored = TypeVar("Stored", bound=BaseModel)


def _settings(run: dict[str, Any]) -> dict[str, Any]:
    """Version 1 named a run's departures from the YAML files in its command alone."""
    config = run["config"]
    defaults = {"search": "none", "protocol": "holdout"}
    settings = {group: run[group] for group in defaults if run[group] != defaults[group]}
    for word in shlex.split(run["command"]):
        if word.startswith(("++", "train_range=")):
            key, value = word.lstrip("+").partition("=")[0], config
            for step in key.split("."):
                value = value[int(step)] if isinstance(value, list) else (value or {}).get(step)
            settings[key] = value
    return settings


def _record_from_1(record: dict[str, Any]) -> None:
    if run := record.get("run"):
        pairs = run["audit"]
        run["audit"] = {
            "overlap_ids": list(dict.fromkeys(test for test, _ in pairs.get("overlap", []))),
            "n_near_neighbours": len(pairs.get("near_neighbours", [])),
        }
        run["settings"] = _settings(run)


def _attempt_from_1(failure: dict[str, Any]) -> None:
    seed = re.search(r" seed=(\d+)", failure["command"])
    failure.update(status="failed", seed=int(seed[1]) if seed else 0)


def read(path: Path, schema: type[Stored]) -> Stored:
    """A record or an attempt, of any version up to this release's."""
    try:
        content = json.loads(path.read_bytes())
        version = content["schema_version"]
        if version > SCHEMA_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this release reads up to "
                f"{SCHEMA_VERSION}. Upgrade qspr-bench."
            )
        if version == 1:
            (_record_from_1 if schema is Record else _attempt_from_1)(content)
        return schema.model_validate(content | {"schema_version": SCHEMA_VERSION})
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is not a valid record: {error}") from error
