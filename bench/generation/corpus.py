"""The molecules that the autoencoder trains on, and those that are kept from it."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bench.chem.identity import hashed_keys, is_seen, loose_keys
from bench.dataset import Benchmark
from bench.errors import InputError
from bench.features import Array
from bench.generation.tokens import Examples, Symbols, Vocabulary, flat_smiles, to_symbols
from bench.runtime.cache import digest, remember
from bench.runtime.provenance import fingerprint

VALIDATION_SHARE = 0.1
MIN_LABELLED = 20
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Corpus:
    """Each frame has `smiles`, `symbols` and the loose `key`."""

    labelled: pd.DataFrame  # with `value`
    unlabelled: pd.DataFrame
    validation: pd.DataFrame  # with `value`
    test: pd.DataFrame  # without
    known: frozenset[str]  # the keys of every molecule that was offered, trained on or not
    counts: pd.DataFrame  # what became of the offered molecules

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of([*self.labelled["symbols"], *self.unlabelled["symbols"]])

    def examples(self, *frames: pd.DataFrame) -> Examples:
        rows = pd.concat([frame.reindex(columns=["symbols", "value"]) for frame in frames])
        values = self.labelled["value"]
        standardised = (rows["value"].to_numpy(float) - values.mean()) / values.std()
        return Examples(self.vocabulary.encode(rows["symbols"]), standardised)

    def in_units(self, standardised: Array) -> Array:
        values = self.labelled["value"]
        return np.asarray(values.mean() + values.std() * standardised)


def _symbols_of(smiles: str) -> Symbols:
    try:
        return to_symbols(flat_smiles(smiles))
    except ValueError:
        return ()


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    texts = list(rows["smiles"])
    name = f"selfies/{digest(fingerprint('bench.generation.tokens').key, texts)}"
    symbols = remember(name, lambda: [_symbols_of(text) for text in texts])
    return rows.assign(symbols=pd.Series(symbols, rows.index, object), key=loose_keys(texts).array)


def _holds_any(rows: pd.DataFrame, keys: Iterable[str]) -> "pd.Series[bool]":
    """Whether a row is one of these compounds, or a mixture with one of them in it."""
    wanted = set(keys)
    return rows["key"].map(lambda key: not wanted.isdisjoint([key, *key.split()])).astype(bool)


def _sift(
    rows: pd.DataFrame, faults: dict[str, "pd.Series[bool]"]
) -> tuple[pd.DataFrame, pd.Series]:
    """The rows without a fault, and how many met each fate. A row's first fault counts."""
    fate = np.select(list(faults.values()), list(faults), "trained on")
    counts = pd.Series({name: int((fate == name).sum()) for name in ["trained on", *faults]})
    return rows[fate == "trained on"], counts


def build_corpus(
    benchmark: Benchmark, unlabelled: Sequence[str], max_tokens: int, seed: int
) -> Corpus:
    """Sets validation compounds aside, and keeps them and the test compounds out of training."""
    rows = _described(benchmark.train.rows[["smiles", "value"]].sort_index())
    test = _described(benchmark.test.rows[["smiles"]])
    extra = _described(pd.DataFrame({"smiles": sorted(unlabelled)}, dtype=str))
    hashes = frozenset(hashed_keys(test["smiles"]))

    def faults(frame: pd.DataFrame) -> dict[str, "pd.Series[bool]"]:
        lengths = frame["symbols"].map(len)
        return {
            "no molecule that SELFIES can write": lengths == 0,
            f"over {max_tokens} symbols": lengths > max_tokens,
            "a test compound": _holds_any(frame, test["key"]) | is_seen(frame["smiles"], hashes),
        }

    compounds = np.random.default_rng(seed).permutation(
        _sift(rows, faults(rows))[0]["key"].unique()
    )
    if len(compounds) < MIN_LABELLED:
        raise InputError(
            f"The generator needs {MIN_LABELLED} training compounds of at most {max_tokens} "
            f"SELFIES symbols, and {benchmark.train.label} has {len(compounds)}."
        )
    held_out = compounds[: round(VALIDATION_SHARE * len(compounds))]
    labelled, labelled_counts = _sift(
        rows, faults(rows) | {"a validation compound": _holds_any(rows, held_out)}
    )
    if labelled["value"].nunique() < 2:
        raise InputError(f"The values of {benchmark.train.label} do not vary.")
    repeated = extra["key"].duplicated() | extra["key"].isin(labelled["key"])
    kept, extra_counts = _sift(
        extra,
        faults(extra)
        | {"a validation compound": _holds_any(extra, held_out), "already present": repeated},
    )
    log.info("Training on %d labelled and %d unlabelled molecules", len(labelled), len(kept))
    counts = pd.DataFrame(
        {"labelled": labelled_counts, "unlabelled": extra_counts}, extra_counts.index
    )
    validation = _sift(rows, faults(rows))[0]
    return Corpus(
        labelled=labelled,
        unlabelled=kept,
        validation=validation[validation["key"].isin(held_out)],
        test=test,
        known=frozenset([*rows["key"], *test["key"], *extra["key"]]),
        counts=counts.fillna(0).astype(int).reset_index(names="molecules"),
    )
