"""Makes the frozen id lists from the public data: `python -m bench.tasks.freeze` rewrites them.

A changed list is another set. The melting-point splits are therefore never drawn again: a training
row that turns out to hold a test compound is withdrawn, which leaves the test sets as they are.
"""

from pathlib import Path

import pandas as pd

from bench.chem.identity import same_compounds

from . import melting_open, melting_point, solubility
from .frozen import write_ids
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


if __name__ == "__main__":
    for path, ids in (melting_open_lists() | melting_point_lists() | solubility_lists()).items():
        write_ids(path, ids)
        print(f"{len(ids):6} {path}")
