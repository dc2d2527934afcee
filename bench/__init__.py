"""Benchmarks and models for predicting molecular properties from structure.

Importing this is instant: each call loads what it needs when it is first used.
"""

import importlib
from typing import Any

from bench import errors

_HOMES = {
    "run": "runs",
    "sweep": "runs",
    "add_data": "data",
    "load_data": "data",
    "compare": "scores",
    "rank": "scores",
    "score": "scores",
    "table": "scores",
    "load_model": "models",
    "predict": "shipped",
    "build_site": "site",
}
__all__ = ["errors", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'bench' has no attribute {name!r}")
    return getattr(importlib.import_module(f"bench.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
