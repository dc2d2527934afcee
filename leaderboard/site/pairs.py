"""Every two entries of a board, compared here so that a page shows `bench compare`'s figures.

An entry's file holds its differences from the older ones, so a new entry adds one file.
"""

from base64 import b64encode
from contextlib import suppress
from functools import partial

import numpy as np

from bench.features import Array
from bench.runtime.cache import digest
from bench.scoring.statistics import paired_differences

from ..entries import Board, Entry
from ..evidence import Evidence, NoEvidence
from .folder import SiteFolder
from .pages import script
from .remembered import RememberedEvidence


def unseen_by_weights(entry: Entry, evidence: Evidence) -> Array:
    """Two entries are compared on the test molecules for which this holds of both."""
    if not (seen := entry.seen_by_weights):
        return np.ones(entry.record.test.n, bool)
    return np.asarray(~evidence.test(entry).rows.index.isin(seen))


def _differences(entry: Entry, errors: Array, unseen: Array) -> dict[str, str]:
    """Value, low, high, p, molecules needed and molecules used. The last row is the entry's own."""
    metric, table = entry.record.task.metric, np.full((len(errors) - 1, 6), np.nan)
    kept = unseen[:-1] & unseen[-1]
    table[:, 5] = kept.sum(axis=1)
    whole = kept.all(axis=1)
    table[whole, :5] = paired_differences(errors[-1], errors[:-1][whole], metric)
    for at in np.flatnonzero(~whole & kept.any(axis=1)):
        table[at, :5] = paired_differences(errors[-1, kept[at]], errors[[at]][:, kept[at]], metric)
    return {f"pairs/{entry.id}.js": script(b64encode(table.astype("<f4").tobytes()).decode())}


def add_pairs(folder: SiteFolder, board: Board, evidence: RememberedEvidence) -> dict[str, int]:
    """Returns the place in that order of each entry that can be compared, by id."""
    errors = {}
    for entry in sorted(board.listed, key=lambda entry: (entry.record.created, entry.id)):
        with suppress(NoEvidence):
            errors[entry] = evidence.errors_of(entry)
    stacked, stamp = np.array(list(errors.values())), "pairs"
    unseen = np.array([unseen_by_weights(entry, evidence) for entry in errors])
    for at, entry in enumerate(errors):
        stamp = digest(stamp, evidence.stamp(entry))[:24]
        if at:
            folder.add_part(
                stamp, partial(_differences, entry, stacked[: at + 1], unseen[: at + 1])
            )
    return {entry.id: at for at, entry in enumerate(errors)}
