"""Rows to `Features`, from the cache where it has them."""

import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from tqdm import tqdm

from bench import catalog
from bench.catalog import Config
from bench.errors import InputError
from bench.features import Block, Features, Kind
from bench.featurizing import computing
from bench.featurizing.computing import Results
from bench.runtime import cache, provenance, workers
from bench.runtime.shelf import Shelf

_SECONDS_BETWEEN_SAVES = 10
_lost: dict[str, Results] = {}  # so that a sweep waits for a stalling molecule only once


@dataclass(frozen=True)
class Description:
    # A transformer is scikit-learn's kind of featurizer. It may learn, so the model fits it.
    style: Literal["computed", "lookup", "transformer"]
    kind: Kind
    columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Part:
    name: str
    kind: Kind
    columns: tuple[str, ...]
    values: list[Any]  # for each row its values or, as text, why it has none


def _describe(config: Config) -> Description:
    from bench.contracts import Lookup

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


def _look_up(name: str, featurizer: Any, rows: pd.DataFrame) -> _Part:
    table = featurizer.lookup(rows)
    found = dict(zip(table.index, computing.as_table(table), strict=True))
    values = [found.get(id_, featurizer.absent) for id_ in rows.index]
    return _Part(name, featurizer.kind, tuple(map(str, table.columns)), values)


def _build_and_look_up(name: str, config: Config, rows: pd.DataFrame) -> _Part:
    return _look_up(name, catalog.build(config), rows)


def _key(config: Config) -> str:
    code = provenance.fingerprint("bench.chem.parse", config=config)
    workers.expect(code.sources)
    return f"{config['_target_'].rpartition('.')[2]}-{cache.digest(config, code.key)[:24]}"


def describe(name: str, config: Config, needed_next: Sequence[str] = ()) -> Description:
    """If the featurizer is new, the worker of `workers.call` imports `needed_next` meanwhile."""
    if not isinstance(config, dict) or "_target_" not in config:
        raise InputError(
            f"A featurizer's YAML holds its name, and under that its `_target_`; found `{name}`"
        )
    catalog.check_installed(name, config)
    entry = f"features/{_key(config)}/description"

    def ask() -> Description:
        # Nothing of this featurizer is cached, so the workers that compute it will be needed.
        workers.prepare_spread(computing.__name__, "bench.contracts")
        if needed_next:
            workers.prepare_call(*needed_next)
        [description] = workers.spread(_describe, [config])
        return description

    return cache.remember(entry, ask)


def forget(config: Config) -> None:
    """Have this featurizer's values computed afresh."""
    _lost.pop(key := _key(config), None)
    shutil.rmtree(cache.cache_dir() / "features" / key, ignore_errors=True)


def _computed(name: str, config: Config, smiles: list[str], keep: bool) -> Results:
    key = _key(config)
    stored, lost = Shelf(cache.cache_dir() / "features" / key), _lost.setdefault(key, {})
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


def _joined(rows: pd.DataFrame, parts: list[_Part]) -> tuple[Features, dict[str, str]]:
    failures: dict[str, str] = {}
    for part in parts:
        for id_, value in zip(rows.index.tolist(), part.values, strict=True):
            if isinstance(value, str):
                failures.setdefault(id_, f"{part.name}: {value}")
    good = np.flatnonzero(~rows.index.isin(failures))
    blocks = []
    for part in parts:
        kept = [part.values[position] for position in good]
        if part.kind == "graph":
            array = np.fromiter(kept, dtype=object, count=len(kept))
        else:
            array = np.array(kept).reshape(len(kept), len(part.columns))
        blocks.append(Block(part.name, part.kind, part.columns, array))
    return Features(rows.iloc[good], tuple(blocks)), failures


def featurize(
    configs: Config, rows: pd.DataFrame, keep: bool = True
) -> tuple[Features, dict[str, str]]:
    """The features of the rows that have them, and by id the reason for each other row.

    With `keep` false the cache is read but not added to.
    """
    parts = []
    for name, config in configs.items():
        about = describe(name, config)
        if about.style == "lookup":
            parts.append(workers.call(_build_and_look_up, name, config, rows))
        elif about.style == "computed":
            results = _computed(name, config, smiles := rows["smiles"].tolist(), keep)
            parts.append(_Part(name, about.kind, about.columns, [results[s] for s in smiles]))
    return _joined(rows, parts)


def featurize_here(
    featurizers: Mapping[str, Any], rows: pd.DataFrame
) -> tuple[Features, dict[str, str]]:
    """As `featurize`, from prepared objects, with no cache, worker or time limit."""
    parts = []
    for name, featurizer in featurizers.items():
        if hasattr(featurizer, "lookup"):
            parts.append(_look_up(name, featurizer, rows))
        else:
            smiles = rows["smiles"].tolist()
            results = computing.results_of(featurizer, smiles)
            values = [results[text] for text in smiles]
            parts.append(_Part(name, featurizer.kind, tuple(featurizer.columns), values))
    return _joined(rows, parts)
