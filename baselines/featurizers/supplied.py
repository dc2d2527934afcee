"""The melting point that a solubility task supplies with its molecules."""

import pandas as pd

from bench.contracts import Lookup


class SuppliedMeltingPoint(Lookup):
    absent = "no melting point is supplied"

    def lookup(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.reindex(columns=["melting_point"]).dropna()
