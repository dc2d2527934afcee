"""Properties and geometries from published DFT calculations, found by structure."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, Protocol

import pandas as pd
from rdkit import Chem

from bench.chem.parse import parse_smiles
from bench.contracts import Lookup
from bench.errors import unknown_name

from .canonical import canonical, canonical_smiles


class Calculations(Protocol):
    """What a `source` returns. Its keys are canonical SMILES."""

    @property
    def properties(self) -> pd.DataFrame: ...

    @property
    def geometries(self) -> Mapping[str, tuple[str, Any]]:
        """The SMILES as published, and the coordinates."""

    def geometry(self, mol: Chem.Mol) -> Chem.Mol | None: ...


def _key(smiles: str) -> str | None:
    try:
        return canonical_smiles(parse_smiles(smiles))
    except ValueError:
        return None


class PublishedProperties(Lookup):
    def __init__(self, source: Callable[[], Calculations], properties: Sequence[str]) -> None:
        self.source = cache(source)
        self.properties = list(properties)

    @property
    def absent(self) -> str:
        return "no DFT calculation of this structure was published (xtb serves any molecule)"

    def lookup(self, rows: pd.DataFrame) -> pd.DataFrame:
        calculations = self.source()
        table = calculations.properties
        for name in self.properties:
            if name not in table:
                raise unknown_name("published property", name, table.columns)
        # Most rows are spelled as published, and parsing them all would take longer than a fit.
        known = {smiles: key for key, (smiles, _) in calculations.geometries.items()}
        keys = [known.get(smiles) or _key(smiles) for smiles in rows["smiles"].tolist()]
        positions = table.index.get_indexer(pd.Index(keys, dtype=object))
        found = positions >= 0
        return table[self.properties].iloc[positions[found]].set_axis(rows.index[found])


class PublishedGeometry:
    def __init__(self, source: Callable[[], Calculations]) -> None:
        self.source = cache(source)

    def prepare(self) -> None:
        self.source()

    def __call__(self, mol: Chem.Mol) -> Chem.Mol:
        if (placed := self.source().geometry(canonical(mol))) is None:
            raise ValueError("no DFT geometry of this structure was published")
        return placed
