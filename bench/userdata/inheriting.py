"""A new version is read and split as the last one was, unless the user says otherwise."""

import re
from dataclasses import replace
from typing import Any

from bench.data.reading import Table
from bench.data.reading.header import name_key
from bench.userdata.settings import NO_COLUMN, SPLITS, Settings
from bench.userdata.store import Manifest

_SPLIT = ("split", "split_column", "date_column")
_ALWAYS = ("date_order", "test_fraction", "seed", "property_name")
_VALUES = ("unit", "keep_unit", "keep_qualified", "keep_implausible")


def settings_of(manifest: Manifest) -> Settings:
    """Format 1 kept no settings, but its words show the kind of split and the seed."""
    if manifest.settings:
        return manifest.settings
    kind = next((kind for kind in SPLITS[1:-1] if kind in manifest.split), None)
    seed = re.search(r"seed (\d+)", manifest.split)
    return Settings(split=kind, seed=int(seed[1]) if seed else None)


def split_differs(asked: Settings, last: Manifest) -> bool:
    before = settings_of(last)
    is_new_kind = asked.split_asked is not None and asked.split_asked not in last.split
    fraction = before.test_fraction or asked.test_fraction
    is_new_draw = asked.seed not in (None, before.seed or 0)
    return is_new_kind or is_new_draw or asked.test_fraction not in (None, fraction)


def inherit(asked: Settings, last: Manifest, table: Table, append: bool) -> Settings:
    """A choice that names a column passes on only to a file that has the column.

    A corrected file with its own --target or --unit takes no choice about its values.
    """
    before = settings_of(last)
    names = [*_ALWAYS, *(() if asked.split_asked else _SPLIT)]
    kept: dict[str, Any] = {}
    if append or not (asked.target or asked.unit):
        target = before.target or last.quantity
        if name_key(asked.target or target) == name_key(target) and table.find(target):
            kept["target"] = target
            names += _VALUES if not asked.unit else _VALUES[2:]
        if before.relation and (table.find(before.relation) or before.relation == NO_COLUMN):
            names.append("relation")
        for name in ("also", "where", "pool"):
            kept[name] = tuple(c for c in getattr(before, name) if table.find(c.partition("=")[0]))
    kept |= {name: getattr(before, name) for name in names}
    unset = (
        name for name in kept if (own := getattr(asked, name)) is None or own is False or own == ()
    )
    return replace(asked, **{name: kept[name] for name in unset})
