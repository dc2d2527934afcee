"""Python's garbage collector, set for the processes that are ours alone."""

import atexit
import gc

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_garbage_seldom() -> None:
    """At its defaults it takes a tenth of the time of imports, and most of that of exiting."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
