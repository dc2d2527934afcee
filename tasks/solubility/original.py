"""D300, D2999 and D5697 from the authors' own table.

Written from how their scripts read it, and tested only on a made-up file of that layout.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from bench.curation import Curation
from bench.data.download import fetch
from bench.errors import InputError

from ..caching import curated
from . import sources
from .exclusion import reasons_to_exclude

_FLAGS = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False, "": False}


def load(name: str) -> pd.DataFrame:
    """The rows of `D300`, `D2999` or `D5697`, less the unusable ones and any test compound."""
    return _from_public_table(name).rows


def log(name: str) -> pd.DataFrame:
    return _from_public_table(name).log


@curated
def _from_public_table(name: str) -> Curation:
    return read(fetch(sources.ORIGINAL_TABLE), name)


def read(path: Path, name: str) -> Curation:
    """A table with two header rows, in which the column ("Dataset", name) marks the set's rows."""
    wanted = {"ID", "Name", "SMILES", "Solubility", "D300", name}
    table = pd.read_csv(path, header=1, usecols=wanted.__contains__, dtype=str, na_filter=False)
    if missing := wanted - {"ID", "Name", *table}:
        raise InputError(f"{path} has no column {' or '.join(sorted(missing))} in its second row")
    member = table[["D300"]].assign(chosen=table[name]).map(lambda cell: _FLAGS.get(cell.lower()))
    if member.isna().any(axis=None):
        raise InputError(f"{path}: the columns D300 and {name} must hold True or False")
    has_ids = "ID" in table and table["ID"].is_unique and (table["ID"] != "").all()
    ids = table["ID"] if has_ids else [f"conn_{number}" for number in table.index + 1]
    rows = pd.DataFrame(
        {
            "smiles": table["SMILES"].str.strip(),
            "value": pd.to_numeric(table["Solubility"], errors="coerce"),
            "name": table.get("Name", ""),
            "source": "conn",
            "trusted": member["D300"],
        }
    ).set_axis(pd.Index(ids, name="id"))[member["chosen"].to_numpy()]
    usable = Curation(rows).drop_where(~np.isfinite(rows["value"]), "no value").drop_unreadable()
    return usable.drop(reasons_to_exclude(usable.rows))
