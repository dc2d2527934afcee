"""Every public measurement as a row of `smiles`, `name`, `head`, `value` and `relation`.

Test compounds are still among them. Solubilities are in log mol/L.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import Descriptors
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.data.download import fetch

from .. import melting_point, solubility_az, solubility_biogen, solubility_expansion
from ..caching import curated
from ..solubility.measurements import TABLES
from . import sources

_HEAD_OF_SOURCE = {
    **dict.fromkeys(["first_challenge", "dls100", "lovric_reliable"], "intrinsic"),
    **dict.fromkeys(["lovric", "raevsky", "wang"], "literature"),
}
_PLAUSIBLE = (-12, 2)  # log mol/L; PharmaBench and ChEMBL hold slips of unit beyond


def _rows(head: str, smiles: pd.Series, values: pd.Series, **more: pd.Series) -> pd.DataFrame:
    columns = {"smiles": smiles, "name": "", "head": head, "value": values, "relation": "="}
    return pd.DataFrame(columns | more).dropna(subset="value")


def _literature() -> Iterator[pd.DataFrame]:
    for table in TABLES.values():
        for source, rows in table().rows.groupby("source"):
            head = _HEAD_OF_SOURCE.get(source, source)
            yield _rows(head, rows["smiles"], rows["value"], name=rows["name"])


def _chembl() -> Iterator[pd.DataFrame]:
    table = pd.read_csv(fetch(sources.CHEMBL))
    yield _rows("chembl", table["smiles"], table["logS"][table["logS"].between(*_PLAUSIBLE)])
    table = pd.read_csv(fetch(sources.PHARMABENCH_SOLUBILITY))
    values = table["value"] - 9
    yield _rows("pharmabench", table["Smiles_unify"], values[values.between(*_PLAUSIBLE)])
    table = pd.read_csv(fetch(sources.PHARMABENCH_LOGD))
    yield _rows("logd_pharmabench", table["Smiles_unify"], table["value"])


def _astrazeneca() -> Iterator[pd.DataFrame]:
    table = pd.read_csv(fetch(solubility_az.TABLE))
    yield _rows("az", table["canonical_smiles"], table["logS"])
    table = pd.read_csv(fetch(sources.AZ_LOGD))
    yield _rows("logd_az", table["smiles"], table["exp"])


def _biogen() -> Iterator[pd.DataFrame]:
    table = pd.read_csv(fetch(solubility_biogen.ALL_ASSAYS))
    smiles, assays = table["SMILES"], table.filter(like="LOG ")
    weights = smiles.map(lambda text: Descriptors.MolWt(Chem.MolFromSmiles(text)))
    micrograms = assays.pop("LOG SOLUBILITY PH 6.8 (ug/mL)")
    yield _rows("biogen", smiles, micrograms - 3 - np.log10(weights))
    for assay, values in assays.items():
        yield _rows(f"adme:Biogen {assay}", smiles, values)


def _expansion() -> Iterator[pd.DataFrame]:
    table = pd.read_csv(fetch(solubility_expansion.RAW), dtype=str, index_col="Molecule Name")
    # The split is by time, so what came after the last training compound is test material.
    last = pd.read_csv(fetch(solubility_expansion.SPLIT["train"]))["Molecule Name"].max()
    table = table[table.index <= last].reset_index(drop=True)
    smiles = table.pop("SMILES")
    for assay, cells in table.items():
        relation = cells.str.extract("([<>])")[0].fillna("=")
        values = cells.str.lstrip("<>= ").astype(float)
        if assay == "LogD":
            yield _rows("logd_expansion", smiles, values, relation=relation)
        elif assay == "KSOL":
            yield _rows("expansion", smiles, np.log10(values + 1) - 6, relation=relation)
        else:
            yield _rows(f"adme:Expansion {assay}", smiles, np.log10(values + 1), relation=relation)


def _pka() -> Iterator[pd.DataFrame]:
    """The steps from no net charge to -1 and from +1 to none, which decide solubility."""
    table, uncharger = pd.read_csv(fetch(sources.PKA), sep="\t"), rdMolStandardize.Uncharger()
    found = []
    for reaction, value in zip(table["SMILES"], table["TARGET"], strict=True):
        for head, side in zip(("acid_pka", "base_pka"), reaction.split(">>"), strict=True):
            mol = Chem.MolFromSmiles(side.split(",")[0])
            if mol and not Chem.GetFormalCharge(mol) and -3 < value < 16:
                found.append((head, Chem.MolToSmiles(uncharger.uncharge(mol)), value))
    for head, rows in pd.DataFrame(found, columns=["head", "smiles", "value"]).groupby("head"):
        yield _rows(head, rows["smiles"], rows["value"])


def _physical() -> Iterator[pd.DataFrame]:
    table = pd.read_csv(fetch(sources.LOGP))
    yield _rows("logp", table["smiles"], table["logP"])
    table = melting_point.load_all()
    yield _rows("melting_point", table["smiles"], table["value"])


@curated
def load_measurements() -> pd.DataFrame:
    readers = (_literature, _chembl, _astrazeneca, _biogen, _expansion, _pka, _physical)
    return pd.concat([rows for reader in readers for rows in reader()], ignore_index=True)
