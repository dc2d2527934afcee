"""Which rows of the joined tables the task keeps."""

import pandas as pd

from bench.chem.parse import parse_smiles

from . import load_joined


def _fault(smiles: str) -> str:
    if not smiles:
        return "the identifier tables have no structure for this CAS number"
    if "." in smiles:
        return "several components"
    try:
        parse_smiles(smiles)
    except ValueError as error:
        return str(error)
    return ""


def log() -> pd.DataFrame:
    """The dropped rows: `id`, `smiles`, `action` and `reason`."""
    rows = load_joined()[["smiles"]]
    rows = rows.assign(action="dropped", reason=rows["smiles"].map(_fault))
    return rows[rows["reason"] != ""].reset_index()


def kept_rows() -> pd.DataFrame:
    return load_joined().drop(log()["id"])
