"""Biogen's solubilities at pH 6.8, in the split of Fang et al. 2023."""

from functools import partial

import numpy as np
import pandas as pd

from bench.data.download import PublicFile, fetch

from ..caching import curated
from ..frozen import numbered

_biogen = partial(
    PublicFile,
    repository="molecularinformatics/Computational-ADME",
    commit="b00df003de117ce9e5b381afd886095c5f2af2d5",
)
SPLIT = {
    "train": _biogen(
        "Biogen's training set",
        path="MPNN/ADME_Sol_train.csv",
        checksum="61386580c8d74867c9d7bdcccc0fc59943f872e1afb8f541ba3a92d1af270e08",
    ),
    "test": _biogen(
        "Biogen's test set",
        path="MPNN/ADME_Sol_test.csv",
        checksum="8f9efd2deef045ddcfbcd871d458d3b619fa80463094fd0ae9dec3a2fa69718f",
    ),
}
ALL_ASSAYS = _biogen(
    "Biogen's six assays",
    path="ADME_public_set_3521.csv",
    checksum="2cfabc2667740c224487876c33b23124159ef43294e0f9e4d926cb6276c95a3b",
)
FILES = (*SPLIT.values(), ALL_ASSAYS)


@curated
def load_split(part: str) -> pd.DataFrame:
    """The `train` or `test` rows: `smiles` and `value` (log10 mol/L, from log10 µg/mL)."""
    from bench.chem.parse import molar_mass, parse_smiles

    table = pd.read_csv(fetch(SPLIT[part]))
    grams = table["smiles"].map(lambda smiles: molar_mass(parse_smiles(smiles)))
    # Rounded, so that a new atomic weight in RDKit is unlikely to make another data set.
    values = (table["activity"] - 3 - np.log10(grams)).round(3)
    return numbered(f"biogen_{part}", smiles=table["smiles"], value=values)
