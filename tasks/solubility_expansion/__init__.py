"""Kinetic solubility in Expansion Therapeutics' programme, split as in OpenADMET's challenge."""

from functools import partial

import numpy as np
import pandas as pd

from bench.data.download import PublicFile, fetch
from bench.dataset import ALSO

from ..caching import curated

_expansion = partial(
    PublicFile, repository="OpenADMET/SARizard", commit="dc47fc620ee61c33268232dfaf7b7c8d798dc57f"
)
SPLIT = {
    "train": _expansion(
        "Expansion's training set",
        path="data/expansion_data_train.csv",
        checksum="c5214ad8c8a4d7d4d09082fcce24fe16c97a980a1e0873b91b8c8e474b79f6e4",
    ),
    "test": _expansion(
        "Expansion's test set",
        path="data/expansion_data_test.csv",
        checksum="e21c0ef19795317216287e924e00ca3ef9388b7032a7fa4c7f27e2580372c85e",
    ),
}
RAW = _expansion(
    "Expansion's measurements with their bounds",
    path="data/expansion_data_raw.csv",
    checksum="f674ec74cca1146bc386f832a32d4b8d921d3c312f92cb436cc005901c724a3c",
)
FILES = (*SPLIT.values(), RAW)


@curated
def load_split(part: str) -> pd.DataFrame:
    """The `train` or `test` rows: `smiles` and `value`, log10(µM + 1) - 6. Training has logD."""
    table = pd.read_csv(fetch(SPLIT[part]), index_col="Molecule Name").dropna(subset="KSOL")
    values = (np.log10(table["KSOL"] + 1) - 6).round(6)
    rows = pd.DataFrame({"smiles": table["SMILES"], "value": values}).rename_axis("id")
    if part == "train":
        rows[f"{ALSO}logD"] = table["LogD"]
    return rows
