"""One featurizer's results by molecule, in chunks that are only ever added."""

import uuid
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from bench.runtime import cache

# By SMILES: the features, or as text the reason why there are none.
Results = dict[str, Any]


class FeatureCache:
    def __init__(self, key: str) -> None:
        self.folder = cache.cache_dir() / "features" / key

    def read(self, smiles: Collection[str]) -> Results:
        wanted = set(smiles)
        found: Results = {}
        for chunk in sorted(self.folder.glob("chunk-*.zip")):
            if not wanted:
                break
            with suppress(KeyError):  # damaged, so its molecules are computed again
                held = cache.load(chunk, "smiles")
                if not wanted.isdisjoint(held):
                    pairs = zip(held, cache.load(chunk), strict=True)
                    found |= {text: value for text, value in pairs if text in wanted}
                    wanted.difference_update(held)
        return found

    def add(self, results: Results) -> None:
        if results:
            chunk = self.folder / f"chunk-{uuid.uuid4().hex}.zip"
            cache.store(chunk, compress=True, smiles=list(results), value=list(results.values()))
