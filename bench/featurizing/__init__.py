"""Rows to `Features`, from the cache where it has them."""

import time
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from tqdm import tqdm

from bench import catalog
from bench.catalog import Config
from bench.errors import InputError
from bench.features import Block, Features, Kind
from bench.featurizing import computing
from bench.featurizing.store import FeatureCache, Results
from bench.runtime import cache, provenance, workers

_SECONDS_BETWEEN_SAVES = 10
_lost: dict[str, Results] = {}  # so that a sweep waits for a stalling molecule only once


@dataclass(frozen=True)
class Description:
    # A transformer is scikit-learn's kind of featurizer. It may learn, so the model fits it.
    style: Literal["computed", "lookup", "transformer"]
    kind: Kind
    columns: tuple[str, ...] = ()


def _describe(config: Config) -> Description:
    from bench.contracts import Lookup  # scikit-learn's import is the workers' to pay

    featurizer = catalog.build(config)
    if isinstance(featurizer, Lookup):
        return Description("lookup", featurizer.kind)
    if hasattr(featurizer, "featurize") and hasattr(featurizer, "kind"):
        return Description("computed", featurizer.kind, tuple(featurizer.columns))
    if hasattr(featurizer, "transform"):
        return Description("transformer", "table")
    raise InputError(f"{config['_target_']} is no Featurizer or Lookup, and has no `transform`")


def _prepare(config: Config) -> None:
    catalog.build(config).prepare()


def _look_up(config: Config, rows: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    featurizer = catalog.build(config)
    return featurizer.lookup(rows), featurizer.absent


def _key(config: Config) -> str:
    code = provenance.fingerprint("bench.chem.parse", *provenance.modules_in(config))
    workers.expect(code.sources)
    return f"{config['_target_'].rpartition('.')[2]}-{cache.digest(config, code.key)[:24]}"


def describe(name: str, config: Config) -> Description:
    if not isinstance(config, dict) or "_target_" not in config:
        raise InputError(
            f"A featurizer's YAML holds its name, and under that its `_target_`; found `{name}`"
        )
    catalog.check_installed(name, config)
    entry = f"features/{_key(config)}/description"
    return cache.remember(entry, lambda: workers.call(_describe, config))


def _computed(name: str, config: Config, smiles: list[str], keep: bool) -> Results:
    key = _key(config)
    stored, lost = FeatureCache(key), _lost.setdefault(key, {})
    results = lost | stored.read(smiles)
    missing = [text for text in dict.fromkeys(smiles) if text not in results]
    if not missing:
        return results
    workers.call(_prepare, config)
    unsaved: Results = {}
    saved_at = time.monotonic()
    progress = tqdm(total=len(missing), desc=name, unit="mol", disable=None if keep else True)
    with progress, closing(computing.compute(config, missing)) as batches:
        for batch in batches:
            results |= batch
            progress.update(len(batch))
            for text, value in batch.items():
                if isinstance(value, computing.Lost):
                    lost[text] = value
                elif keep:
                    unsaved[text] = value
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                stored.add(unsaved)
                unsaved, saved_at = {}, time.monotonic()
    stored.add(unsaved)
    return results


def _by_row(
    name: str, config: Config, about: Description, rows: pd.DataFrame, keep: bool
) -> tuple[tuple[str, ...], list[object]]:
    """The columns, and for each row its values or, as text, why it has none."""
    if about.style == "lookup":
        table, absent = workers.call(_look_up, config, rows)
        found = dict(zip(table.index, computing.as_table(table), strict=True))
        return tuple(map(str, table.columns)), [found.get(id_, absent) for id_ in rows.index]
    smiles = rows["smiles"].tolist()
    results = _computed(name, config, smiles, keep)
    return about.columns, [results[text] for text in smiles]


def featurize(
    configs: Config, rows: pd.DataFrame, keep: bool = True
) -> tuple[Features, dict[str, str]]:
    """The features of the rows that have them, and by id the reason for each other row.

    With `keep` false the cache is read but not added to.
    """
    failures: dict[str, str] = {}
    parts = []
    for name, config in configs.items():
        about = describe(name, config)
        if about.style != "transformer":
            columns, values = _by_row(name, config, about, rows, keep)
            parts.append((name, about.kind, columns, values))
            for id_, value in zip(rows.index, values, strict=True):
                if isinstance(value, str):
                    failures.setdefault(id_, f"{name}: {value}")
    good = np.flatnonzero(~rows.index.isin(failures))
    blocks = []
    for name, kind, columns, values in parts:
        kept = [values[position] for position in good]
        if kind == "graph":
            array = np.fromiter(kept, dtype=object, count=len(kept))
        else:
            array = np.array(kept).reshape(len(kept), len(columns))
        blocks.append(Block(name, kind, columns, array))
    return Features(rows.iloc[good], tuple(blocks)), failures
