"""Keeping a test set's compounds out of rows that were not compiled for it."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from bench.chem.identity import same_compounds
from bench.dataset import Dataset


def _plain_names(rows: pd.DataFrame) -> pd.Series:
    names = rows.get("name", pd.Series("", rows.index)).fillna("").astype(str)
    return names.str.lower().str.replace("[^a-z0-9]", "", regex=True)


def reasons_to_exclude(
    rows: pd.DataFrame, test: pd.DataFrame, lookalikes: Mapping[str, str] | None = None
) -> pd.Series:
    """By id: why a row may hold a test compound, or empty text. Reads `smiles`, and any `name`.

    `lookalikes` are SMILES, by their description, under which a source may hold a test compound's
    measurement though no key says so.
    """
    lookalikes = lookalikes or {}
    ids = test.index.to_series()
    titles = "the test compound " + test.get("name", ids).fillna(ids).astype(str)
    named = dict(zip(_plain_names(test), "named as " + titles, strict=True)) | {"": ""}
    reasons = [named.get(name, "") for name in _plain_names(rows)]
    causes = [*lookalikes, *titles]
    for row, cause in same_compounds(rows["smiles"], [*lookalikes.values(), *test["smiles"]]):
        reasons[row] = causes[cause]
    return pd.Series(reasons, rows.index, dtype=str)


def without_test_compounds(train: Dataset, test: Dataset, lookalikes: Mapping[str, str]) -> Dataset:
    structures = test.rows.filter(["smiles", "name"])
    return replace(
        train, rows=train.rows[reasons_to_exclude(train.rows, structures, lookalikes) == ""]
    )
