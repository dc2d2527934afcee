"""Configs as records hold them: with nothing in them that Hydra would call."""

from typing import Any

from bench.errors import InputError


def inert(config: Any) -> Any:
    if isinstance(config, dict):
        return {"class" if key == "_target_" else key: inert(item) for key, item in config.items()}
    return [inert(item) for item in config] if isinstance(config, list) else config


def revived(stored: Any, installed: Any) -> Any:
    """A record's values, calling only what the installed YAML calls in the same place."""
    if isinstance(stored, str) and "${" in stored:
        raise InputError(f"A record may not hold an interpolation: {stored}")
    if isinstance(stored, list):
        known: dict[Any, Any] = dict(enumerate(installed)) if isinstance(installed, list) else {}
        return [revived(item, known.get(position)) for position, item in enumerate(stored)]
    if not isinstance(stored, dict):
        return stored
    known = installed if isinstance(installed, dict) else {}
    named = stored.get("_target_", stored.get("class"))
    if named is not None and "_target_" not in known:
        raise InputError(f"The record names {named}, which the installed configs do not")
    values = {
        k: revived(v, known.get(k)) for k, v in stored.items() if k not in ("class", "_target_")
    }
    # A class that has moved keeps its name, and its records.
    if named is not None and str(named).split(".")[-1] != known["_target_"].split(".")[-1]:
        raise InputError(f"The record names {named}, and the installed config {known['_target_']}")
    return values if named is None else {"_target_": known["_target_"], **values}
