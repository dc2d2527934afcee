"""The 47,382 melting points of Tetko et al. 2014, in the six sets of Sivaraman et al. 2020."""

from pathlib import Path

import pandas as pd

from bench.data.download import fetch

from ..caching import curated
from ..frozen import among, at_version, read_ids
from . import published, sources

TEST_IDS = Path(__file__).with_name("test_ids.txt")
WITHDRAWN_IDS = Path(__file__).with_name("withdrawn_ids.txt")
# One frozen split serves the four, so that none trains on a test compound of another.
SOURCES_OF = {
    "all": ["Bergstrom", "Bradley", "Enamine", "OCHEM"],
    "bradberg": ["Bergstrom", "Bradley"],
    "enamine": ["Enamine"],
    "ochem": ["OCHEM"],
}


@curated
def load_all() -> pd.DataFrame:
    """`smiles`, `value` (K) and `source`, by ids such as `Enamine_2020`."""
    table = pd.read_csv(fetch(sources.MOLECULES)).sort_values(["db", "db_index"])
    table["id"] = table["db"] + "_" + table["db_index"].astype(str)
    table = table.rename(columns={"mp": "value", "db": "source"})
    return table.set_index("id")[["smiles", "value", "source"]]


def load_split(name: str, part: str, version: int = 2) -> pd.DataFrame:
    """The `train` or `test` rows of one of the six sets."""
    rows = load_all()
    if name in sources.BUTINA_SPLITS:
        return rows[among(rows, published.butina_ids(name, part))]
    rows = at_version(rows, version, WITHDRAWN_IDS)
    in_test = among(rows, read_ids(TEST_IDS))
    return rows[rows["source"].isin(SOURCES_OF[name]) & {"train": ~in_test, "test": in_test}[part]]


def fetch_all() -> None:
    for file in sources.FILES:
        fetch(file)
