"""Bradley's Open Notebook melting points, from the tables that the `chemicals` package ships."""

from importlib.metadata import distribution
from pathlib import Path

import pandas as pd

from ..caching import curated
from ..frozen import at_version, select

SOURCE = "Bradley"
# Where two tables know a CAS number, the earlier one is taken.
_IDENTIFIER_TABLES = (
    "chemical identifiers pubchem small",
    "chemical identifiers example user db",
    "chemical identifiers pubchem large",
)


def ids_path(part: str) -> Path:
    return Path(__file__).with_name(f"{part}_ids.txt")


def load_split(part: str, version: int = 2) -> pd.DataFrame:
    """The `train` or `test` rows: `smiles`, `value` (K) and `source`, by CAS number."""
    return at_version(select(load_joined(), ids_path(part)), version, ids_path("withdrawn"))


def load_joined() -> pd.DataFrame:
    """Every melting point of the table, with the SMILES of its CAS number or an empty one."""
    return _join(distribution("chemicals").version)


def unlabelled_smiles() -> list[str]:
    """The distinct one-component structures with carbon that have no melting point here.

    No compound of this task is among them, in any form. Remove your own test compounds.
    """
    return _unlabelled(distribution("chemicals").version)


def _shipped(path: str) -> str:
    return str(distribution("chemicals").locate_file(f"chemicals/{path}.tsv"))


def _structures() -> pd.Series:
    """SMILES by CAS number."""
    smiles: dict[str, str] = {}
    for name in _IDENTIFIER_TABLES:
        with Path(_shipped(f"Identifiers/{name}")).open(encoding="utf-8") as table:
            for line in table:  # ragged: any number of synonyms follows
                _, cas, _, _, structure, _ = line.split("\t", 5)
                smiles.setdefault(cas, structure)
    return pd.Series(smiles)


@curated
def _join(chemicals_version: str) -> pd.DataFrame:
    table = pd.read_csv(_shipped("Phase Change/OpenNotebook Melting Points"), sep="\t")
    rows = table.rename(columns={"CAS": "id", "Tm": "value"}).set_index("id")
    rows.insert(0, "smiles", _structures().reindex(rows.index).fillna(""))
    return rows.assign(source=SOURCE)


@curated
def _unlabelled(chemicals_version: str) -> list[str]:
    from bench.chem.identity import loose_keys

    smiles = _structures()
    smiles = smiles[~smiles.str.contains(".", regex=False)]
    keys = loose_keys(smiles)
    organic = keys.str.match(r"C(?![a-z])")  # a key starts with its formula
    new = ~keys.isin(loose_keys(load_joined()["smiles"])) & ~keys.duplicated()
    return list(smiles[organic & new])
