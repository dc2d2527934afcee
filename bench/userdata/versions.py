"""The versions of a registered set: finding the one that a record names, and what came after."""

from contextlib import suppress
from typing import Any

import pandas as pd

from bench.dataset import ALSO, RELATION, DataRef, Dataset
from bench.errors import InputError
from bench.userdata import registry, store
from bench.userdata.ledger import TEST, TRAIN

ADDED, CHANGED, REMOVED = "added", "changed", "removed"


def _find(ref: DataRef) -> tuple[int, Dataset] | None:
    for manifest in store.read_history(ref.name) if ref.name in store.stored_names() else ():
        for side in (TEST, TRAIN):
            with suppress(store.Damaged):  # another version may be the one
                rows = store.load_rows(ref.name, side, manifest.version)
                data = Dataset(ref.name, ref.label, rows)
                if len(rows) == ref.n and data.ref.hash == ref.hash:
                    return manifest.version, data
    return None


def version_of(ref: DataRef) -> int | None:
    """The earliest version of a registered set that has these test or training rows."""
    return found[0] if (found := _find(ref)) else None


def dataset_at(ref: DataRef) -> Dataset | None:
    """The test or training rows that a record names, from whichever version has them."""
    return found[1] if (found := _find(ref)) else None


def configs_at(name: str, version: int | None) -> tuple[dict[str, Any], dict[str, Any]]:
    """The configs of the task and the training set, as they were at that version."""
    return registry.configs(name, store.read_manifest(name, version))


def molecules_up_to(name: str, version: int) -> pd.DataFrame:
    """`id`, `smiles` and `side` of every molecule that the set has held, the newest first."""
    held = [pd.DataFrame(columns=["id", "smiles", "side"], dtype="str")]
    for number in range(version, 0, -1):
        with suppress(store.Damaged):  # or such a set could never be registered again
            held.append(store.read_part(name, "molecules", number)[held[0].columns])
    return pd.concat(held).drop_duplicates("smiles", ignore_index=True)


def rows_since(*refs: DataRef) -> Dataset:
    """The newest version's molecules, of both sides, whose compounds came after these rows.

    `refs` are a record's test and training sets. One that is no registered set's is passed over.
    """
    from bench.chem.identity import same_compounds

    found = [(ref.name, version) for ref in refs if (version := version_of(ref))]
    if not found:
        raise InputError(f"No version of a registered set holds the rows of {refs[0].label}.")
    name = found[0][0]
    version = max(number for other, number in found if other == name)
    rows = store.read_part(name, "molecules").set_index("id")[["smiles", "value", RELATION]]
    pairs = same_compounds(rows["smiles"], molecules_up_to(name, version)["smiles"])
    later = rows.drop(rows.index[[position for position, _ in pairs]])
    return Dataset(name, f"{name}, added after version {version}", later)


def _shown(molecules: pd.DataFrame) -> "pd.Series[str]":
    return molecules[RELATION].replace("=", "") + molecules["value"].map("{:.6g}".format).astype(
        "str"
    )


def changes(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    """`id`, `smiles`, `side`, `change` and `detail` of each molecule that differs."""
    old, new = (molecules.set_index("smiles") for molecules in (before, after))
    both = new.index.intersection(old.index)
    detail = pd.Series("", both, dtype="str")
    compared = ["id", *(c for c in old.columns.union(new.columns) if c.startswith(ALSO))]
    was, now = (
        frame.loc[both].reindex(columns=compared).astype("str").fillna("empty")
        for frame in (old, new)
    )
    for column in compared:
        told = f"; {column} " + was[column] + " to " + now[column]
        detail += told.where(was[column] != now[column], "")
    moved = old.loc[both, ["value", RELATION]].ne(new.loc[both, ["value", RELATION]]).any(axis=1)
    detail = (_shown(old.loc[both]) + " to " + _shown(new.loc[both])).where(moved, "") + detail
    added, removed = new.drop(both), old.drop(both)
    parts = [
        new.loc[both].assign(change=CHANGED, detail=detail.str.removeprefix("; "))[detail != ""],
        removed.assign(change=REMOVED, detail=_shown(removed)),
        added.assign(change=ADDED, detail=_shown(added)),
    ]
    return pd.concat(parts).reset_index()[["id", "smiles", "side", "change", "detail"]]


def summary(differences: pd.DataFrame) -> str:
    """As in "3 molecules added (2 training, 1 test), 1 changed, 0 removed"."""
    counts = differences["change"].value_counts().to_dict()
    sides = differences.loc[differences["change"] == ADDED, "side"].value_counts().to_dict()
    where = f" ({sides.get(TRAIN, 0)} training, {sides.get(TEST, 0)} test)" * bool(sides)
    return (
        f"{counts.get(ADDED, 0)} molecules added{where}, "
        f"{counts.get(CHANGED, 0)} changed, {counts.get(REMOVED, 0)} removed"
    )
