"""The solubilities of 72 recently approved drugs."""

import pandas as pd

from bench.data.download import PublicFile, fetch

from ..caching import curated
from ..frozen import numbered

TABLE = PublicFile(
    "the recent drugs' solubilities",
    "sutropub/OpenSOL",
    "89e6d30d0ce84aaf9ee2bd9c93619d3c2a4a95c4",
    "Test/clean/SI_dataset_one.csv",
    "5af3fef168c5932d5c9476d0c48f6f974d2f3d12dec87bb7762ae80e8f5f277b",
)
FILES = (TABLE,)
# The source draws another compound under these names.
REDRAWN = {
    "Safinamide": "C[C@H](NCc1ccc(OCc2cccc(F)c2)cc1)C(N)=O",
    "Sofosbuvir": (
        "CC(C)OC(=O)[C@H](C)N[P@](=O)(OC[C@H]1O[C@@H](n2ccc(=O)[nH]c2=O)[C@](C)(F)[C@@H]1O)Oc1ccccc1"
    ),
}


@curated
def load_test() -> pd.DataFrame:
    """`smiles`, `value` (log10 mol/L) and `name`."""
    table = pd.read_csv(fetch(TABLE))
    smiles = table["Name"].map(REDRAWN).fillna(table["SMILES"])
    return numbered("drug", smiles=smiles, value=table["logS_expr"], name=table["Name"])
