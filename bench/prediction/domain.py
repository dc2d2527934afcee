"""What a saved model keeps of the molecules that it has met. None of it is a SMILES or a label."""

import warnings
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from bench.chem.parse import smiles_of, try_parse
from bench.chem.similarity import nearest, packed_fingerprints
from bench.features import Array, Features
from bench.runtime.cache import digest

_ROWS_FOR_MEDIANS = 2000


def structure_hash(smiles: str) -> str:
    mol, _ = try_parse(smiles)
    return digest(smiles_of(mol) if mol else smiles)[:16]


def _medians(table: Array) -> Array:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # an empty column
        medians = np.nanmedian(table[:: len(table) // _ROWS_FOR_MEDIANS + 1], axis=0)
        return np.asarray(medians, table.dtype)


@dataclass(frozen=True)
class Domain:
    ids: list[str] = field(default_factory=list)  # of the training molecules
    fingerprints: Array | None = None
    keys: list[str] = field(default_factory=list)  # their hashed leak keys, sorted
    key_version: int = 0
    medians: dict[str, Array] = field(default_factory=dict)  # of their features, by block
    # Only where features are looked up, and then for the task's test molecules too:
    structures: dict[str, str] = field(default_factory=dict)  # `structure_hash` by id
    supplied: dict[str, dict[str, float]] = field(default_factory=dict)  # by column, then hash

    @classmethod
    def of(cls, smiles: pd.Series, X: Features | None, known: pd.DataFrame | None) -> Self:
        """From the training SMILES by id, their features, and the inputs of the task's rows."""
        from bench.chem.identity import KEY_VERSION, hashed_keys

        blocks = () if X is None else X.blocks
        known = pd.DataFrame({"smiles": []}) if known is None else known
        hashes = known["smiles"].map(structure_hash)
        supplied = known.drop(columns="smiles").set_index(hashes)
        # A file without ids is often given its SMILES as such.
        ids = [str(id_) if id_ != text else "" for id_, text in smiles.items()]
        return cls(
            ids,
            packed_fingerprints(smiles),
            sorted(set(hashed_keys(smiles))),
            KEY_VERSION,
            {block.name: _medians(block.values) for block in blocks if block.kind != "graph"},
            {id_: hash_ for id_, hash_ in hashes.items() if structure_hash(id_) != hash_},
            {name: column.dropna().to_dict() for name, column in supplied.items()},
        )

    def neighbours(self, smiles: pd.Series, limit: float) -> pd.DataFrame:
        """The columns of the domain check. They are empty where the fingerprints were left out."""
        found = {}
        if self.fingerprints is not None and len(smiles):
            similarity, position = nearest(packed_fingerprints(smiles), self.fingerprints)
            found = {
                "similarity": np.round(similarity, 4),
                "nearest": [self.ids[each] for each in position],
                "out_of_domain": similarity < limit,
            }
        types = {"similarity": float, "nearest": "str", "out_of_domain": "boolean"}
        return pd.DataFrame(found, smiles.index, list(types)).astype(types)
