"""MOLAN's low-bias sets: small Butina clusters are dropped, and each of the others is split."""

import math
from collections.abc import Collection

import numpy as np
import pandas as pd

from bench.chem.identity import compound_groups
from bench.clustering.butina import butina_labels
from bench.errors import InputError


def low_bias_split(
    smiles: Collection[str],
    cutoff: float = 0.6,
    min_size: int = 10,
    test_fraction: float = 0.3,
    seed: int = 0,
) -> pd.DataFrame:
    """For each molecule in order, its `cluster` and its `split`: train, test or dropped.

    A cluster's test share is rounded up, as in the published sets. The forms of one compound
    (copies, stereoisomers, tautomers, salts) never lie on both sides.
    """
    if not 0 < test_fraction < 1:
        raise InputError(f"The test fraction lies between 0 and 1, and is not {test_fraction}.")
    if seed < 0:
        raise InputError("The seed cannot be negative.")
    rows = pd.DataFrame({"smiles": list(smiles), "cluster": butina_labels(smiles, cutoff)})
    kept = rows[rows.groupby("cluster").transform("size") >= min_size]
    compounds = compound_groups(kept["smiles"])
    random = np.random.default_rng(seed)
    sides: dict[str, str] = {}
    for _, members in compounds.groupby(kept["cluster"]):
        copies = members.value_counts(sort=False).to_dict()
        wanted = math.ceil(round(test_fraction * len(members), 9))
        # Another form of a compound may have been placed with an earlier cluster.
        wanted -= sum(count for key, count in copies.items() if sides.get(key) == "test")
        unplaced = [key for key in copies if key not in sides]
        for position in random.permutation(len(unplaced)):
            key = unplaced[position]
            to_test = copies[key] <= wanted
            sides[key] = "test" if to_test else "train"
            wanted -= copies[key] * to_test
    split = compounds.map(sides).astype(str).reindex(rows.index, fill_value="dropped")
    return rows[["cluster"]].assign(split=split)
