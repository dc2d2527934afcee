"""The tight and loose sets of the second Solubility Challenge."""

import pandas as pd

from bench.data.download import fetch
from bench.data.units import ZERO_CELSIUS

from ..caching import curated
from . import sources

_SET_CODES = {"tight": "SET1", "loose": "SET2"}


def _conn_table(name: str, columns: list[str]) -> pd.DataFrame:
    table = pd.read_csv(fetch(sources.TEST_SETS[name]), header=1, usecols=["ID", *columns])
    table = table.rename(columns=str.lower).rename(columns={"solubility": "value"})
    return table.set_index("id")


@curated
def load_test_structures() -> pd.DataFrame:
    """`name` and `smiles` of the 132 compounds of both sets, tight first, without labels."""
    return pd.concat(_conn_table(name, ["Name", "SMILES"]) for name in sources.TEST_SETS)


@curated
def load_test(name: str) -> pd.DataFrame:
    """`tight` or `loose`, with the interlaboratory `sd` and the supplied `melting_point` (K)."""
    rows = _conn_table(name, ["SMILES", "Solubility"])
    sheet = pd.read_excel(fetch(sources.WORKBOOK), "SET1 and SET2", header=7, engine="calamine")
    # The two pinned files share no id, but list the same compounds in the same order.
    sheet = sheet[sheet["SET"] == _SET_CODES[name]].set_axis(rows.index)
    celsius = sheet["mp (oC)"].astype(str).str.strip()  # a footnote "b" marks a prediction
    return rows.assign(
        name=sheet["COMPOUND"].str.strip(),
        sd=sheet["SD"].astype(float),
        melting_point=(celsius.str.removesuffix("b").astype(float) + ZERO_CELSIUS).round(2),
        melting_point_predicted=celsius.str.endswith("b"),
    )
