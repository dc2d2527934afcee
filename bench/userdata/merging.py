"""From rows to molecules: replicates become one value, under an id that no other has."""

from collections import defaultdict

import pandas as pd

from bench.dataset import ALSO, RELATION
from bench.userdata.ledger import CHANGED, CONFLICT, MERGED, TRAIN, Ledger, place
from bench.userdata.measurements import EXACT


def _distinct_ids(ledger: Ledger, written: "pd.Series[str]") -> "pd.Series[str]":
    taken, changes = set(written.tolist()), {}
    for label, id_ in written[written.duplicated() | (written == "")].items():
        row = ledger.rows.at[label, "row"]
        new = f"{id_} (row {row})" if id_ else f"row {row}"
        while new in taken:
            new += "+"
        taken.add(new)
        changes[label] = new
    why = {True: "belongs to another molecule", False: "is empty"}
    reasons = {
        label: f"the id {why[bool(written[label])]}: now {new!r}" for label, new in changes.items()
    }
    ledger.note(CHANGED, "id", reasons)
    return pd.Series(changes, dtype="str").combine_first(written)


def _numbered_ids(heads: pd.DataFrame, known: pd.DataFrame) -> "pd.Series[str]":
    """For a file without ids: a molecule keeps the one that it had, and a new one counts on."""
    ids = heads["key"].map(known.set_index("key")["id"])
    numbers = known.loc[known["id"].str.fullmatch(r"[0-9]{1,15}"), "id"].astype(int)
    return ids.fillna((max(numbers, default=0) + ids.isna().cumsum()).astype("str"))


def _combined(rows: pd.DataFrame) -> pd.DataFrame:
    """By key: the median of the exact values, or else the tightest bound of the commoner side."""
    exact, above, below = (
        rows.loc[rows[RELATION] == sign].groupby("key")["value"] for sign in (EXACT, ">", "<")
    )
    parts = {
        "median": exact.median(),
        "sd": exact.std(),
        "exact": exact.size(),
        "floor": pd.concat([exact.max(), above.max()], axis=1).max(axis=1),
        "ceiling": pd.concat([exact.min(), below.min()], axis=1).min(axis=1),
        "above": above.size(),
        "below": below.size(),
    }
    found = pd.DataFrame(parts).fillna(dict.fromkeys(("exact", "above", "below"), 0))
    is_above = found["above"] >= found["below"]
    found[RELATION] = is_above.map({True: ">", False: "<"}).mask(found["exact"] > 0, EXACT)
    found["value"] = found["median"].fillna(found["floor"].where(is_above, found["ceiling"]))
    return found


def _note_replicates(ledger: Ledger, found: pd.DataFrame, tolerance: float, unit: str) -> None:
    rows = ledger.open
    rows = rows[rows["key"].duplicated(keep=False)]
    places = dict(zip(rows.index, map(place, rows["row"], rows["file"]), strict=True))
    replicates = defaultdict(list)
    for label, key in rows["key"].items():
        replicates[key].append(label)
    repeats: dict[int, str] = {}
    conflicts = {}
    for key, at in found.loc[list(replicates)].to_dict("index").items():
        labels = replicates[key]
        kept = "median" if at["exact"] else "tightest bound"
        result = (
            f"median of {at['exact']:.0f} values is "
            if at["exact"]
            else f"{kept} is {at[RELATION]}"
        )
        reason = f"the same structure as {places[labels[0]]}: the {result}{at['value']:.6g} {unit}"
        repeats |= dict.fromkeys(labels[1:], reason)
        if at["floor"] - at["ceiling"] > tolerance:
            listed = ", ".join(places[label].removeprefix("row ") for label in labels[:20])
            conflicts[labels[0]] = (
                f"rows {listed} disagree, from {at['ceiling']:.6g} to {at['floor']:.6g} {unit}: "
                f"the {kept} is kept"
            )
    ledger.note(MERGED, "replicate", repeats)
    ledger.note(CONFLICT, "among replicates", conflicts)


def merge_replicates(
    ledger: Ledger, known: pd.DataFrame, has_ids: bool, tolerance: float, unit: str
) -> pd.DataFrame:
    """`id`, `smiles`, `value`, `relation`, `sd`, `side` and `also:NAME` of each molecule.

    Sets the ledger's `molecule`. A conflict is reported and
    kept: dropping it would let test labels choose the test set.
    """
    rows = ledger.open
    heads = rows.drop_duplicates("key")
    keys = heads["key"]
    wanted = heads["id"] if has_ids or known.empty else _numbered_ids(heads, known)
    ids = _distinct_ids(ledger, heads["molecule"].fillna(wanted) if "molecule" in rows else wanted)
    ledger.rows["molecule"] = rows["key"].map(ids[keys.index].set_axis(keys))
    found = _combined(rows)
    _note_replicates(ledger, found, tolerance, unit)
    also = [column for column in rows if column.startswith(ALSO)]
    found = found.join(rows[rows["outcome"] == TRAIN].groupby("key")[also].median())
    molecules = found.loc[keys].set_axis(keys.index)
    molecules = molecules.assign(id=ids, smiles=heads["drawing"], side=heads["outcome"])
    return molecules[["id", "smiles", "value", RELATION, "sd", "side", *also]]
