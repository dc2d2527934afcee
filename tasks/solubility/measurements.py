"""Each published table as rows of `smiles`, `value` (log10 mol/L), `name` and `source`.

An id is the table's name and the row's own id there, or its number from 1 if it has none.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from bench.chem.parse import molar_mass, parse_smiles
from bench.curation import Curation
from bench.data.download import PublicFile, fetch

from . import sources


def _rows(
    source: str, ids: Iterable[object], smiles: pd.Series, values: pd.Series, names: pd.Series
) -> pd.DataFrame:
    rows = pd.DataFrame(
        {
            "smiles": smiles.fillna("").str.strip(),
            "value": values.astype(float),
            "name": names.fillna("").str.strip(),
            "source": source,
        }
    )
    return rows.set_axis(pd.Index([f"{source}_{row_id}" for row_id in ids], name="id"))


def _log_molar(micromolar: pd.Series) -> pd.Series:
    # Rounded, so that a new atomic weight in RDKit makes no other data set.
    return (np.log10(micromolar) - 6).round(3)


def first_challenge() -> Curation:
    sheets = pd.read_excel(fetch(sources.FIRST_CHALLENGE), None, engine="calamine")
    given, asked = sheets["100 data"], sheets["32 data"].set_index("name")
    # The headers say mM and mg/mL, and the values are a thousand times smaller units.
    micrograms = pd.to_numeric(asked["S0 (mg/mL)"], errors="coerce")
    micrograms["Probenecid"], micrograms["Pseudoephedrine"] = micrograms["Pseudoephedrine"], np.nan
    weights = asked["SMILES"].map(lambda smiles: molar_mass(parse_smiles(smiles)))
    table = pd.concat(
        [
            given.rename(columns={"Substance": "name", "S0 (mM)": "micromolar"}),
            asked.assign(micromolar=1000 * micrograms / weights).reset_index(),
        ],
        ignore_index=True,
    )
    values = _log_molar(table["micromolar"])
    rows = _rows("first_challenge", table.index + 1, table["SMILES"], values, table["name"])
    corrections = {
        "Probenecid": "given the value that the sheet has beside pseudoephedrine",
        "Pseudoephedrine": "its value belongs to probenecid",
    }
    compound = rows["name"].str.replace(r"_form_I+$", "", regex=True)
    return (
        Curation(rows)
        .note("changed", rows["name"].map(corrections).fillna(""))
        .drop_where(rows["value"].isna(), "no measured value")
        .drop_where(
            rows["value"] > rows["value"].groupby(compound).transform("min"),
            "the more soluble, and so less stable, of two polymorphs",
        )
    )


def dls_100() -> Curation:
    # A key to the references follows the rows. The InChI column is out of step with the others.
    table = pd.read_excel(fetch(sources.DLS_100), nrows=100, engine="calamine")
    values, names = table["LogS exp (mol/L)"], table["Chemical name"]
    return Curation(_rows("dls100", table.index + 1, table["SMILES"], values, names))


def lovric() -> Curation:
    table = pd.read_csv(fetch(sources.LOVRIC))
    rows = _rows("lovric", table.index + 1, table.iloc[:, 0], table["logS0"], table["name"])
    rows.loc[(table["rel"] == "HR").to_numpy(), "source"] = "lovric_reliable"
    return Curation(rows)


def _sorkun_table(source: str, file: PublicFile, own_prefix: str = "") -> Curation:
    table = pd.read_csv(fetch(file))
    ids = table["ID"].str.removeprefix(own_prefix)
    return Curation(_rows(source, ids, table["SMILES"], table["Solubility"], table["Name"]))


def aqsoldb_evidence() -> pd.DataFrame:
    """By id, the `count` and `std` of the measurements from which AqSolDB chose its value."""
    table = pd.read_csv(fetch(sources.AQSOLDB), usecols=["ID", "Occurrences", "SD"])
    table = table.set_index("aqsoldb_" + table.pop("ID"))
    return table.rename(columns={"Occurrences": "count", "SD": "std"})


def aqsoldbc() -> Curation:
    # Its curated SMILES have lost their counter-ions and metals, so that a salt cannot be told.
    table = pd.read_csv(fetch(sources.AQSOLDBC), low_memory=False)
    values = table["ExperimentalLogS"]
    return Curation(_rows("aqsoldbc", table["ID"], table["SMILES"], values, table["Name"]))


def ochem() -> Curation:
    table = pd.read_csv(fetch(sources.OCHEM), index_col=0).assign(name="")
    values = table["LogS (Format)"]
    return Curation(_rows("ochem", table.index, table["SMILES"], values, table["name"]))


TABLES: dict[str, Callable[[], Curation]] = {
    "first_challenge": first_challenge,
    "dls100": dls_100,
    "lovric": lovric,
    "raevsky": lambda: _sorkun_table("raevsky", sources.RAEVSKY, "C-"),
    "wang": lambda: _sorkun_table("wang", sources.WANG, "H-"),
    "aqsoldb": lambda: _sorkun_table("aqsoldb", sources.AQSOLDB),
    "aqsoldbc": aqsoldbc,
    "ochem": ochem,
}
