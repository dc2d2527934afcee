"""Makes the frozen id lists from the public data: `python -m bench.tasks.freeze` rewrites them.

A changed list is another set. The melting-point splits are therefore never drawn again: a training
row that turns out to hold a test compound is withdrawn, which leaves the test sets as they are.
"""

from pathlib import Path

import pandas as pd

from bench.chem.identity import compound_groups, same_compounds
from bench.clustering.butina import butina_labels

from . import melting_open, melting_point, solubility, solubility_az
from .frozen import choose_test_ids, write_ids
from .solubility.pools import choose_ids

Lists = dict[Path, list[str]]


def _leaking(train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    return sorted({train.index[i] for i, _ in same_compounds(train["smiles"], test["smiles"])})


def melting_open_lists() -> Lists:
    sides = (melting_open.load_split(part, version=1) for part in ("train", "test"))
    return {melting_open.ids_path("withdrawn"): _leaking(*sides)}


def melting_point_lists() -> Lists:
    sides = (melting_point.load_split("all", part, version=1) for part in ("train", "test"))
    return {melting_point.WITHDRAWN_IDS: _leaking(*sides)}


def solubility_lists() -> Lists:
    return {solubility.ids_path(name): ids for name, ids in choose_ids().items()}


def az_lists() -> Lists:
    """Whole Butina clusters. The forms of a compound go with the first cluster that has one."""
    smiles = solubility_az.load_all()["smiles"]
    clusters = pd.Series(butina_labels(smiles, cutoff=0.6), smiles.index)
    groups = clusters.groupby(compound_groups(smiles)).transform("min")
    return {solubility_az.TEST_IDS: choose_test_ids(groups)}


if __name__ == "__main__":
    lists = melting_open_lists() | melting_point_lists() | solubility_lists() | az_lists()
    for path, ids in lists.items():
        write_ids(path, ids)
        print(f"{len(ids):6} {path}")
