"""Two training sets of one size from `all`'s, to test whether Butina sampling helps."""

import hashlib

import pandas as pd

from . import load_split, published


def butina_sample(version: int = 2) -> pd.DataFrame:
    """The molecules that MOLAN's Butina 0.6 sampling kept."""
    rows = load_split("all", "train", version)
    kept = [id_ for part in ("train", "test") for id_ in published.butina_ids("butina_0.6", part)]
    return rows[rows.index.isin(kept)]


def random_sample(version: int = 2) -> pd.DataFrame:
    """As many molecules, by a hash of their ids, which no library's release can change."""
    rows = load_split("all", "train", version)
    shuffled = sorted(rows.index, key=lambda id_: hashlib.sha256(f"sample {id_}".encode()).digest())
    return rows[rows.index.isin(shuffled[: len(butina_sample(version))])]
