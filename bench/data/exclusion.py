"""Keeping a test set's compounds out of rows that were not compiled for it."""

from collections.abc import Mapping

import pandas as pd

from bench.chem.identity import loose_keys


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
    titles = "the test compound " + test.get("name", test.index.to_series()).astype(str)
    reason_of = dict(zip(loose_keys(lookalikes.values()), lookalikes, strict=True))
    reason_of |= zip(loose_keys(test["smiles"]), titles, strict=True)
    named = dict(zip(_plain_names(test), "named as " + titles, strict=True)) | {"": ""}
    reasons = [
        # Any component counts, so that a co-crystal or an unlisted salt goes too.
        next((reason_of[k] for k in (key, *key.split()) if k in reason_of), named.get(name, ""))
        for key, name in zip(loose_keys(rows["smiles"]), _plain_names(rows), strict=True)
    ]
    return pd.Series(reasons, rows.index, dtype=str)
