"""AqSolDB in the scaffold split of Therapeutics Data Commons."""

from functools import partial

import pandas as pd

from bench.data.download import PublicFile, fetch

from ..caching import curated
from ..frozen import numbered

_copy = partial(
    PublicFile, repository="lamm-mit/scienceclaw", commit="5b0f42c1aca1f2febbc9f2d1c5aa5f08f5035e49"
)
SPLIT = {
    "train": _copy(
        "TDC's training set",
        path="data/admet_group/solubility_aqsoldb/train_val.csv",
        checksum="adbee092423fe0cb0f4219520f2f93730b6ba5bb1d0ef8dd7764c2d32b3393b9",
    ),
    "test": _copy(
        "TDC's test set",
        path="data/admet_group/solubility_aqsoldb/test.csv",
        checksum="18cd02deec4e06c611a6e7e38fb44a1731bc0c0a96bc5d4ded098ff29da645fe",
    ),
}
FILES = tuple(SPLIT.values())
# The source draws these with a valence that RDKit refuses.
REDRAWN = {
    "3-methyl-n-oxidepyridine": "Cc1ccc[n+]([O-])c1",
    "n-oxidenicotinic acid": "O=C(O)c1ccc[n+]([O-])c1",
}


@curated
def load_split(part: str) -> pd.DataFrame:
    """The `train` or `test` rows: `smiles`, `value` (log10 mol/L) and `name`."""
    table = pd.read_csv(fetch(SPLIT[part]))
    names = table["Drug_ID"]
    smiles = names.map(REDRAWN).fillna(table["Drug"])
    return numbered(f"tdc_{part}", smiles=smiles, value=table["Y"], name=names)
