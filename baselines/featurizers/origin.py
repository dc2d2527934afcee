"""Where a training row came from, for models that cannot tell sources apart by themselves."""

import pandas as pd

from bench.contracts import Lookup
from bench.dataset import BORROWED


class Origin(Lookup):
    """1 for a row that a pool borrowed. A molecule to predict is 0, as the task's own rows are."""

    absent = "has no origin"

    def lookup(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.reindex(columns=[BORROWED]).eq(True).astype(float)
