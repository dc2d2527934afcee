"""The leak audit: which test compounds are among the training compounds, or nearly so."""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pydantic import BaseModel
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator

from bench.chem.components import parents
from bench.chem.identity import formula_of, loose_keys, same_compounds
from bench.chem.parse import parse_smiles
from bench.runtime.cache import digest, remember
from bench.runtime.provenance import fingerprint

NEAR_SIMILARITY = 0.5  # Tanimoto, on Morgan counts of radius 2
NEAR_LISTED = 3  # for each test molecule, the most similar first
_MORGAN = rdFingerprintGenerator.GetMorganGenerator(radius=2)


class Audit(BaseModel):
    """Training against test molecules, as (test id, training id) pairs."""

    overlap: list[tuple[str, str]] = []  # the same compound
    near_neighbours: list[tuple[str, str]] = []  # the same formula and a similar structure

    @property
    def n_overlap(self) -> int:
        return len({test_id for test_id, _ in self.overlap})


def audit(train_smiles: pd.Series, test_smiles: pd.Series) -> Audit:
    """Both Series are indexed by id. The result is cached by their content."""
    sides = [
        [(str(row_id), text) for row_id, text in side.items()]
        for side in (train_smiles, test_smiles)
    ]
    name = f"audits/{digest(fingerprint(__name__).key, sides)}"
    return Audit.model_validate(remember(name, lambda: _audit(*sides).model_dump()))


def _audit(train: list[tuple[str, str]], test: list[tuple[str, str]]) -> Audit:
    train_smiles, test_smiles = ([text for _, text in side] for side in (train, test))
    train_keys, test_keys = (loose_keys(side).tolist() for side in (train_smiles, test_smiles))
    overlap = same_compounds(test_smiles, train_smiles)

    near: list[tuple[int, int]] = []
    train_isomers = _positions(map(formula_of, train_keys))
    for formula, queries in _positions(map(formula_of, test_keys)).items():
        isomers = train_isomers.get(formula, [])
        if len({test_keys[i] for i in queries} | {train_keys[j] for j in isomers}) == 1:
            continue
        known = [_morgan(train_smiles[j]) for j in isomers]
        for i in queries if known else []:
            similarity = np.array(
                DataStructs.BulkTanimotoSimilarity(_morgan(test_smiles[i]), known)
            )
            close = sorted(
                np.flatnonzero(similarity >= NEAR_SIMILARITY), key=lambda k: -similarity[k]
            )
            others = [isomers[k] for k in close if train_keys[isomers[k]] != test_keys[i]]
            near += [(i, j) for j in others[:NEAR_LISTED]]

    def named(pairs: list[tuple[int, int]]) -> list[tuple[str, str]]:
        return [(test[i][0], train[j][0]) for i, j in pairs]

    return Audit(overlap=named(overlap), near_neighbours=named(sorted(near, key=lambda p: p[0])))


def _positions(values: Iterable[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, value in enumerate(values):
        positions[value].append(position)
    return positions


def _morgan(smiles: str) -> Any:
    """Without counter-ions, which would make any two tosylates alike."""
    mol = parse_smiles(smiles)
    if "." in smiles:
        mol = reduce(Chem.CombineMols, parents(mol).values())
        mol.UpdatePropertyCache(strict=False)
        Chem.FastFindRings(mol)
    return _MORGAN.GetSparseCountFingerprint(mol)
