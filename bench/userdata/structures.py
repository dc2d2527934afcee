"""What a set needs to know of each structure, from one parse of it."""

import math
from collections.abc import Sequence
from itertools import chain

import pandas as pd
from tqdm import tqdm

from bench.chem.components import leak_keys
from bench.chem.identity import WORTH_WORKERS, LeakKeys, loose_keys, remember_keys, strict_key
from bench.chem.parse import molar_mass, try_parse
from bench.runtime import workers

_ORGANIC_ATOM = r"\[\d*(?:Cl|Br|Si|[HBCNOFPSIcnos])[^a-z]"  # the start of one in brackets


def _examine(texts: Sequence[str]) -> list[tuple[str, float, LeakKeys]]:
    return [
        ("", molar_mass(mol), leak_keys(mol)) if mol else (fault, math.nan, ())
        for mol, fault in list(map(try_parse, texts))  # all are parsed first, which is quicker
    ]


def examine(smiles: "pd.Series[str]") -> pd.DataFrame:
    """`fault` and molar `mass` of each. The leak keys are left for the split and the audit."""
    texts = smiles.unique().tolist()
    answers = workers.in_batches(_examine, texts, WORTH_WORKERS)
    progress = tqdm(chain.from_iterable(answers), "Checking", len(texts), disable=None, delay=2)
    found = pd.DataFrame(list(progress), texts, ["fault", "mass", "keys"])
    remember_keys({text: keys for text, keys in zip(texts, found.pop("keys"), strict=True) if keys})
    return found.loc[smiles].set_axis(smiles.index)


def _strict_key(text: str) -> str:
    return strict_key(mol) if (mol := try_parse(text)[0]) else text


def molecule_keys(smiles: "pd.Series[str]") -> "pd.Series[str]":
    """Equal for replicates, within one call.

    A strict key is slow. It is needed only where a loose key is shared, and for metal compounds,
    whose bonded and ionic drawings InChI may equate where the loose key does not.
    """
    loose = loose_keys(smiles.unique().tolist()).set_axis(smiles.unique())
    has_metal = loose.index.str.replace(_ORGANIC_ATOM, "", regex=True).str.contains(
        "[", regex=False
    )
    doubtful = loose.index[loose.duplicated(keep=False) | has_metal].tolist()
    strict = dict(zip(doubtful, workers.each(_strict_key, doubtful, WORTH_WORKERS), strict=True))
    return smiles.map(strict).fillna(smiles).astype("str")
