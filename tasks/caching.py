"""Curated frames are made once, since every run of a sweep asks for them."""

import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from bench.runtime.cache import digest, remember
from bench.runtime.provenance import fingerprint

P = ParamSpec("P")
T = TypeVar("T")


@functools.cache
def _code_key(module: str) -> str:
    return fingerprint(module).key


def curated(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function of plain values, until its code, its checksums or its libraries change."""

    @functools.wraps(function)
    def cached(*args: P.args, **kwargs: P.kwargs) -> T:
        key = digest(_code_key(function.__module__), args, kwargs)[:24]
        return remember(f"data/{function.__name__}-{key}", lambda: function(*args, **kwargs))

    return cached
