"""Cells that hold structures: as SMILES, InChI or molfiles, and in one column or several."""

import logging

import pandas as pd
from rdkit import Chem, rdBase

from bench.chem.parse import try_parse
from bench.data.reading.molfiles import as_smiles

log = logging.getLogger(__name__)
# How SMILES and InChI show a stereocentre, a double bond's geometry, and a racemate.
_STEREO_MARKS = (
    r"^(?:InChI=.*/t[^/]*[+-]|[^@]*@)",
    r"^(?:InChI=.*/b[^/]*[+-](?:[,;/]|$)|[^=]*[/\\]|[^I].*[/\\])",
    r"[|,][&o]\d+:|/s3",
)


def is_other_notation(text: str) -> bool:
    return text.startswith("InChI=") or "M  END" in text


def smiles_in(texts: "pd.Series[str]") -> pd.DataFrame:
    """`smiles` and `problem`. SMILES are passed on as written, and are not parsed."""
    found = pd.DataFrame({"smiles": texts, "problem": ""})
    other = texts[texts.map(is_other_notation).astype(bool)]
    if len(other):
        found.loc[other.index] = list(map(as_smiles, other))
    return found


def _skeleton(smiles: str) -> str:
    mol, _ = try_parse(smiles)
    with rdBase.BlockLogs():
        return str(Chem.MolToInchiKey(mol)).partition("-")[0] if mol else ""


def with_stereo_from(smiles: "pd.Series[str]", other: "pd.Series[str]") -> "pd.Series[str]":
    """The other column's structure, where it is the same one with more of its stereochemistry."""
    more = pd.DataFrame(
        {m: other.str.contains(m).astype(int) - smiles.str.contains(m) for m in _STEREO_MARKS}
    )
    drawings = smiles_in(other[more.max(axis=1).gt(0) & more.min(axis=1).ge(0)])["smiles"]
    fuller = [
        row for row, text in drawings.items() if "" != _skeleton(text) == _skeleton(smiles[row])
    ]
    if fuller:
        log.info("%d structures take their stereochemistry from %r.", len(fuller), other.name)
    return smiles.mask(smiles.index.isin(fuller), drawings)
