"""From rows to molecules: replicates become one value, under an id that no other has."""

import pandas as pd

from bench.userdata.ledger import CHANGED, CONFLICT, MERGED, Ledger


def _distinct_ids(ledger: Ledger, written: "pd.Series[str]") -> "pd.Series[str]":
    taken, changes = set(written), {}
    for row, id_ in written[written.duplicated() | (written == "")].items():
        new = f"{id_} (row {row})" if id_ else f"row {row}"
        while new in taken:
            new += "+"
        changes[row] = new
    why = {True: "belongs to another molecule", False: "is empty"}
    reasons = {
        row: f"the id {why[bool(written[row])]}: now {new!r}" for row, new in changes.items()
    }
    ledger.note(CHANGED, "id", reasons)
    return pd.Series(changes, dtype="str").combine_first(written)


def merge_replicates(ledger: Ledger, tolerance: float, unit: str) -> pd.DataFrame:
    """`id`, `smiles`, `value`, `sd` and `side` of each molecule. Sets the ledger's `molecule`.

    A conflict is reported and kept: dropping it would let test labels choose the test set.
    """
    rows = ledger.open.assign(row=ledger.open.index)
    groups = rows.groupby("key")
    first, count = groups["row"].transform("min"), groups["row"].transform("size")
    values = groups["value"]
    low, high, median = (values.transform(statistic) for statistic in ("min", "max", "median"))
    is_first = first == rows.index
    ids = _distinct_ids(ledger, rows.loc[is_first, "id"])
    ledger.rows["molecule"] = first.map(ids)
    repeats = {
        row: f"the same structure as row {head}: the median of {count[row]} values is "
        f"{median[row]:.6g} {unit}"
        for row, head in first[~is_first].items()
    }
    ledger.note(MERGED, "replicate", repeats)
    conflicts = {
        row: f"rows {', '.join(map(str, groups.groups[key][:20]))} disagree, "
        f"from {low[row]:.6g} to {high[row]:.6g} {unit}: the median is kept"
        for row, key in rows.loc[is_first & (high - low > tolerance), "key"].items()
    }
    ledger.note(CONFLICT, "among replicates", conflicts)
    molecules = {
        "id": ids,
        "smiles": groups["smiles"].transform("min"),  # whichever way the rows are ordered
        "value": median,
        "sd": values.transform("std"),
        "side": rows["outcome"],
    }
    return pd.DataFrame(molecules, rows.index[is_first])
