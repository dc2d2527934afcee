"""Clustering a user's table, in which every row gets a cluster or the reason why it has none."""

import logging
from typing import Any, Literal

import pandas as pd

from bench.chem.parse import parse_fault
from bench.clustering.butina import butina_labels
from bench.clustering.low_bias import low_bias_split
from bench.clustering.ward import check_memory, ward_labels
from bench.errors import InputError

log = logging.getLogger(__name__)
Method = Literal["butina", "ward", "low_bias"]
_PROBLEMS_LOGGED = 5


def cluster_table(molecules: pd.DataFrame, method: Method, **settings: Any) -> pd.DataFrame:
    """`id`, `smiles`, `cluster`, for `low_bias` also `split`, and `problem`.

    `molecules` is what `bench.data.reading.Table.molecules` gives. `settings` go to the method.
    """
    if method == "ward":
        check_memory(len(molecules))  # before the time that reading the structures takes
    unread = molecules["problem"] != ""
    problems = molecules["problem"].where(unread, molecules["smiles"].map(parse_fault))
    smiles, faulty = molecules["smiles"][problems == ""], problems[problems != ""]
    for row, problem in faulty.head(_PROBLEMS_LOGGED).items():
        log.warning("Row %s has no cluster: %s", row, problem)
    if smiles.empty:
        raise InputError("The file holds no structure that can be read.")
    if method == "low_bias":
        found = low_bias_split(smiles, **settings).set_axis(smiles.index)
    else:
        labels = {"butina": butina_labels, "ward": ward_labels}[method](smiles, **settings)
        found = pd.DataFrame({"cluster": labels}, smiles.index)
    log.info(
        "%s rows: %s in %s clusters, %s without a readable structure",
        *(f"{n:,}" for n in (len(molecules), len(found), found["cluster"].nunique(), len(faulty))),
    )
    if method == "low_bias":
        sides = found["split"].value_counts()
        log.info(
            ", ".join(f"{sides.get(side, 0):,} {side}" for side in ("train", "test", "dropped"))
        )
    clustered = molecules[["id", "smiles"]].join(found.astype({"cluster": "Int64"}))
    return clustered.assign(problem=problems)
