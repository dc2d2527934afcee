"""How good the samples are. Every share is of all that were drawn: nothing is filtered first."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np
import pandas as pd
from rdkit.Contrib.SA_Score import sascorer

from bench.chem.identity import loose_keys
from bench.chem.parse import parse_smiles


def synthetic_accessibility(smiles: str) -> float:
    """Ertl and Schuffenhauer's score, from 1 (easy to make) to 10."""
    return float(sascorer.calculateScore(parse_smiles(smiles)))


def assess(samples: pd.DataFrame, known: Collection[str]) -> pd.DataFrame:
    """Adds `valid`, `unique` (the first of its compound in its range), `new` and `sa_score`."""
    valid = samples["smiles"] != ""
    keys = loose_keys(samples["smiles"])
    return samples.assign(
        valid=valid,
        unique=valid & ~samples.assign(key=keys).duplicated(["low", "high", "key"]),
        new=valid & ~keys.isin(known),
        sa_score=samples["smiles"][valid].map(synthetic_accessibility).astype(float),
    )


def summarise(samples: pd.DataFrame) -> pd.DataFrame:
    """One row for each range, from assessed samples with a `judged` value. Shares are percent."""
    shares = samples.assign(
        unique_and_new=samples["unique"] & samples["new"],
        judged_in_range=samples["judged"].between(samples["low"], samples["high"]),
    )
    by_range = shares.groupby(["low", "high"])
    percent = 100 * by_range[["valid", "unique", "new", "unique_and_new", "judged_in_range"]].mean()
    return percent.assign(
        drawn=by_range.size(),
        sa_median=by_range["sa_score"].median(),
        judged_mean=by_range["judged"].mean(),
        judged_sd=by_range["judged"].std(),
        judged_se=by_range["judged"].sem(),
    ).reset_index()


def differences(summary: pd.DataFrame) -> pd.DataFrame:
    """How far the judge puts each range's samples above those of the range below it."""
    return pd.DataFrame(
        {
            "lower": range_name(lower.low, lower.high),
            "upper": range_name(upper.low, upper.high),
            "difference": upper.judged_mean - lower.judged_mean,
            "se": np.hypot(lower.judged_se, upper.judged_se),
        }
        for lower, upper in pairwise(summary.itertuples())
    )


def range_name(low: float, high: float) -> str:
    return f"{low:g} to {high:g}"
