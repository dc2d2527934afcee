"""AstraZeneca's solubilities at pH 7.4 (ChEMBL assay CHEMBL3301364), split by whole clusters."""

from pathlib import Path

import pandas as pd

from bench.data.download import PublicFile, fetch

from ..caching import curated
from ..frozen import among, numbered, read_ids

TABLE = PublicFile(
    "AstraZeneca's solubilities",
    "netknowledge/ADMET",
    "0fcce6a64d097d9283a28157cae7b903029ee98a",
    "datasets/solubility_AZ-sol.csv",
    "69fe32663bb0e002e94d779a55dacbbda107600c61d9d95a7e1ccc55c7221340",
)
FILES = (TABLE,)
TEST_IDS = Path(__file__).with_name("test_ids.txt")


@curated
def load_all() -> pd.DataFrame:
    table = pd.read_csv(fetch(TABLE))
    return numbered("az", smiles=table["canonical_smiles"], value=table["logS"].round(6))


def load_split(part: str) -> pd.DataFrame:
    """The `train` or `test` rows: `smiles` and `value` (log10 mol/L)."""
    rows = load_all()
    in_test = among(rows, read_ids(TEST_IDS))
    return rows[{"train": ~in_test, "test": in_test}[part]]
