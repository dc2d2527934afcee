"""Configs as records hold them: with nothing that Hydra would call, and nothing secret."""

import re
from typing import Any

from bench.errors import InputError

_RESOLVER = re.compile(r"\$\{\s*[\w.]+\s*:")


def shown(resolved: Any, written: Any) -> Any:
    """Where a resolver such as `oc.env` may have had a part, an interpolation stays as written."""

    def unresolved(value: Any, text: Any) -> Any:
        if isinstance(text, str) and "${" in text:
            return text
        if isinstance(value, dict) and isinstance(text, dict):
            return {key: unresolved(item, text.get(key)) for key, item in value.items()}
        if isinstance(value, list) and isinstance(text, list):
            return list(map(unresolved, value, text))
        return value

    return unresolved(resolved, written) if _RESOLVER.search(repr(written)) else resolved


def hidden_values(resolved: Any, visible: Any) -> list[tuple[str, str]]:
    """Each value that `shown` left out, with the text that stands for it."""
    if isinstance(visible, dict):
        return [pair for key in visible for pair in hidden_values(resolved[key], visible[key])]
    if isinstance(visible, list):
        return [p for both in zip(resolved, visible, strict=True) for p in hidden_values(*both)]
    return [(str(resolved), visible)] if isinstance(visible, str) and resolved != visible else []


def inert(config: Any) -> Any:
    if isinstance(config, dict):
        return {"class" if key == "_target_" else key: inert(item) for key, item in config.items()}
    return [inert(item) for item in config] if isinstance(config, list) else config


def revived(stored: Any, installed: Any, visible: Any = None) -> Any:
    """A record's values, calling only what the installed YAML calls in the same place.

    An interpolation gets its installed value, if it is the one that `visible` has there.
    """
    if isinstance(stored, str) and "${" in stored:
        if stored != visible:
            raise InputError(f"The record reads {stored}, which the installed configs do not")
        return installed

    def child(key: Any) -> Any:
        nodes = (dict(enumerate(n)) if isinstance(n, list) else n for n in (installed, visible))
        return revived(stored[key], *(n.get(key) if isinstance(n, dict) else None for n in nodes))

    if isinstance(stored, list):
        return [child(position) for position in range(len(stored))]
    if not isinstance(stored, dict):
        return stored
    values = {key: child(key) for key in stored if key not in ("class", "_target_")}
    if (named := stored.get("_target_", stored.get("class"))) is None:
        return values
    if not (isinstance(installed, dict) and (target := installed.get("_target_"))):
        raise InputError(f"The record names {named}, which the installed configs do not")
    # A class that has moved keeps its name, and its records.
    if str(named).split(".")[-1] != target.split(".")[-1]:
        raise InputError(f"The record names {named}, and the installed config {target}")
    return {"_target_": target, **values}
