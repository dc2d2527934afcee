"""Which rows of the joined tables the task keeps."""

import pandas as pd

from bench.curation import Curation

from . import load_joined


def _curation() -> Curation:
    joined = Curation(load_joined())
    smiles = joined.rows["smiles"]
    single = joined.drop_where(smiles == "", "no structure for this CAS number").drop_where(
        smiles.str.contains(".", regex=False), "several components"
    )
    return single.drop_unreadable()


def log() -> pd.DataFrame:
    return _curation().log


def kept_rows() -> pd.DataFrame:
    return _curation().rows
