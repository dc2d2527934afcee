"""Intrinsic aqueous solubility: the second Solubility Challenge, after Conn et al. 2023."""

from pathlib import Path

import pandas as pd

from bench.data.download import fetch

from ..caching import curated
from ..frozen import select
from . import sources
from .held_out import load_test

__all__ = ["fetch_all", "ids_path", "load_rebuilt", "load_test", "rebuilt_log", "replicates"]


def ids_path(name: str) -> Path:
    return Path(__file__).with_name(f"{name}_ids.txt")


def load_rebuilt(name: str) -> pd.DataFrame:
    """`d300`, `d2999`, `d5697` or `extended`: `smiles`, `value`, `name`, `source`, `trusted`."""
    return select(_pool(name)["rows"], ids_path(name))


def rebuilt_log(name: str) -> pd.DataFrame:
    """Every row of the set's sources that was dropped, merged or changed, with the reason."""
    pool = _pool(name)
    cut = pool["rows"].drop(load_rebuilt(name).index)[["smiles"]].reset_index()
    cut = cut.assign(action="dropped", reason="among the least trusted, and cut to reach the size")
    return pd.concat([pool["log"], cut], ignore_index=True)


def replicates(name: str) -> pd.DataFrame:
    """`id`, `value` and `source` of each distinct value reported for a row of the set."""
    values = _pool(name)["replicates"]
    return values[values["id"].isin(load_rebuilt(name).index)].reset_index(drop=True)


def fetch_all() -> None:
    for file in sources.FILES:
        fetch(file)


@curated
def _pool(name: str) -> dict[str, pd.DataFrame]:
    from .pools import pool  # here, so that a cached set needs no RDKit

    merged, values = pool(name)
    return {"rows": merged.rows.drop(columns="inchikey"), "log": merged.log, "replicates": values}
