"""Python's garbage collector, set for the processes that are ours alone.

At its defaults it takes a tenth of the time of imports, and most of that of exiting.
"""

import gc
import importlib
from collections.abc import Iterable

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_garbage_seldom() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def import_for_good(modules: Iterable[str]) -> None:
    """Nothing that exists after this is collected, so a user's code must not have run yet."""
    for module in modules:
        importlib.import_module(module)
    gc.freeze()
