"""The molecules that are explained one by one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bench.analysis.study import sample
from bench.chem.parse import parse_smiles
from bench.chem.similarity import packed_fingerprints, tanimoto
from bench.errors import InputError

MOST_EXAMPLES = 100
_FAMILY = 5
_SEARCHED = 3000


def as_new_molecules(smiles: Sequence[str] | pd.Series) -> pd.DataFrame:
    """Rows with nothing but a structure, under ids that no table of a user's features holds."""
    distinct = list(dict.fromkeys(smiles))
    return pd.DataFrame({"smiles": distinct}, [f"structure {text}" for text in distinct], dtype=str)


def given_examples(smiles: Sequence[str]) -> list[str]:
    if len(smiles) > MOST_EXAMPLES:
        raise InputError(f"One page explains up to {MOST_EXAMPLES} molecules, not {len(smiles)}.")
    for text in smiles:
        try:
            parse_smiles(text)
        except ValueError as reason:
            raise InputError(f"Cannot explain {text[:80]!r}: {reason}") from None
    return [text.strip() for text in smiles]


def contrasting_family(rows: pd.DataFrame, seed: int) -> list[str]:
    """Similar molecules whose values lie far apart, as Sivaraman et al. chose for Figure 6."""
    rows = sample(rows, _SEARCHED, seed).sort_values("value", kind="stable")
    fingerprints = packed_fingerprints(rows["smiles"])
    similarity = tanimoto(fingerprints, fingerprints)
    # Stereoisomers and plain chains are alike too, but show little.
    unique = similarity.argmax(axis=1) == np.arange(len(rows))
    features = np.unpackbits(fingerprints.view(np.uint8), axis=1).sum(axis=1)
    suited = np.flatnonzero(unique & (features >= np.median(features)))
    similarity, rows = similarity[np.ix_(suited, suited)], rows.iloc[suited]
    families = np.argsort(-similarity, axis=1, kind="stable")[:, :_FAMILY]
    likeness = np.take_along_axis(similarity, families, axis=1).min(axis=1)
    best = np.argmax(likeness * rows["value"].to_numpy()[families].std(axis=1))
    return list(rows["smiles"].iloc[np.sort(families[best])])
