"""One fit, as the parent process sees it: its identity, its checks and its training data.

Test sets that use the same training set share it.
"""

import logging
import shutil
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from bench import catalog, featurizing
from bench.dataset import SEEN, Dataset, frame_hash
from bench.errors import BenchError, InputError, Unsuitable
from bench.features import Array, Features
from bench.runs.plan import Plan, Traits
from bench.runs.recipe import Recipe
from bench.runs.space import check_space
from bench.runtime import cache, provenance, workers
from bench.runtime.limits import require_memory

if TYPE_CHECKING:
    from bench.contracts import Pretraining

log = logging.getLogger(__name__)
# With more of its training rows lost than this, a run is not the run that was asked for.
_MOST_EXCLUDED = 0.1


def examples(reasons: dict[str, str]) -> str:
    return "; ".join(f"{id_} ({reason})" for id_, reason in list(reasons.items())[:3])


class Training:
    def __init__(self, recipe: Recipe, train: Dataset) -> None:
        self.recipe = recipe
        config = recipe.config
        self.featurizers: catalog.Config = config["featurizer"]
        catalog.check_installed(recipe.model_name, recipe.estimator)
        check_space(recipe.space, config["search"]["name"])
        self.train = _within(train, config["train_range"])
        self.about = {
            name: featurizing.describe(name, featurizer, needed_next=["bench.runs.fitting"])
            for name, featurizer in self.featurizers.items()
        }
        self.holds_out = "_target_" in config["protocol"]
        # Every built-in protocol counts, or the board would take a change of it for newer code.
        self.code = provenance.fingerprint(
            *("bench.runs.fitting", __name__, "bench.runs.validation", "bench.runs.protocols"),
            config=[recipe.estimator, recipe.space, self.featurizers, config["protocol"]],
        )
        workers.expect(self.code.sources)
        # Another kind of model would inherit a large framework's memory, and report it as its own.
        workers.expect({"extra": recipe.estimator.get("requires")})
        transformers = self._featurizers_styled("transformer")
        self.plan = Plan(
            recipe.estimator, transformers, recipe.space, config["search"], config["seed"], Path()
        )
        shape = len(self.train.rows), sum(len(about.columns) for about in self.about.values())
        method = cache.digest(recipe.estimator, list(self.featurizers.items()), self.code.key)
        self.traits: Traits = cache.remember(
            f"traits/{cache.digest(method, shape)[:32]}", lambda: self._asked("traits", *shape)
        )
        self.programs = self._asked("outside_versions") if self.traits.runs_a_program else {}
        self.key = cache.digest(
            frame_hash(self.train.inputs.join([self.train.rows["value"], self.train.side_labels])),
            self.looked_up(self.train),
            method,
            self.programs,
            config["task"].get("property") if self.traits.is_pretrained else None,
            list(recipe.space.items()),
            config["search"] if recipe.space else None,
            config["protocol"],
            config["seed"],
        )[:24]
        self.plan = replace(self.plan, folder=cache.cache_dir() / "fits" / self.key)

    def _asked(self, question: str, *arguments: Any) -> Any:
        return workers.call(
            workers.by_name(f"bench.runs.inspection:{question}"),
            self.plan,
            self.featurizers,
            *arguments,
        )

    def forget(self) -> None:
        """Drop the fit, and whatever a user's code has left in the cache or in the workers."""
        workers.stop_workers()
        with cache.lock(self.plan.folder):
            shutil.rmtree(self.plan.folder, ignore_errors=True)
        for config in self._featurizers_styled("computed").values():
            if provenance.fingerprint(config=config).own_code:
                featurizing.forget(config)

    @cached_property
    def pretraining(self) -> "list[Pretraining]":
        property = self.recipe.config["task"].get("property", "")
        return self._asked("pretraining", property) if self.traits.is_pretrained else []

    def _featurizers_styled(self, style: str) -> catalog.Config:
        return {n: c for n, c in self.featurizers.items() if self.about[n].style == style}

    def looked_up(self, data: Dataset) -> str | None:
        """A hash of the features that come from outside the structures, and so may change."""
        if not (lookups := self._featurizers_styled("lookup")):
            return None
        features, _ = featurizing.featurize(lookups, data.inputs)
        return frame_hash(pd.DataFrame(features.matrix(), features.rows.index))

    def check(self, test: Dataset) -> None:
        """Refuse what cannot work, before any time is spent on features."""
        model = self.recipe.model_name
        for name, about in self.about.items():
            if about.kind not in self.traits.accepts:
                kinds = " or ".join(sorted(self.traits.accepts))
                raise Unsuitable(f"{model} takes {kinds} features, and {name} is a {about.kind}")
        if self.holds_out and not self.traits.learns:
            raise Unsuitable(f"{model} learns nothing, so there is nothing to resample")
        require_memory(self.traits.memory_bytes, f"{model} on {len(self.train.rows):,} molecules")
        lookups = self._featurizers_styled("lookup")
        _, absent = featurizing.featurize(lookups, test.inputs)
        if absent:
            raise Unsuitable(
                f"{len(absent)} of {len(test.rows)} test molecules are refused: {examples(absent)}"
            )
        if lookups:
            from bench.runs.label_copies import refuse_copies

            target = self.recipe.config["task"]["quantity"]
            refuse_copies(featurizing.featurize(lookups, self.train.inputs)[0], self.train, target)

    @cached_property
    def _featurized(self) -> tuple[Features, dict[str, str]]:
        rows = self.train.inputs if self.traits.learns else self.train.inputs.iloc[:0]
        features, excluded = featurizing.featurize(self.featurizers, rows)
        kept = features.rows.join(self.train.side_labels)
        if self.pretraining:
            from bench.chem.identity import is_seen

            keys = frozenset().union(*(weights.keys for weights in self.pretraining))
            kept[SEEN] = is_seen(kept["smiles"], keys)
        features = Features(kept, features.blocks)
        lost = f"{len(excluded)} of {len(rows)} training molecules have no features"
        if len(excluded) > _MOST_EXCLUDED * len(rows):
            raise BenchError(f"{lost}: {examples(excluded)}")
        if excluded:
            log.warning("  %s, and are left out: %s", lost, examples(excluded))
        return features, excluded

    @property
    def X(self) -> Features:
        return self._featurized[0]

    @property
    def excluded(self) -> dict[str, str]:
        return self._featurized[1]

    @property
    def y(self) -> Array:
        return np.array(self.train.rows.loc[self.X.rows.index, "value"], dtype=float)

    @cached_property
    def groups(self) -> Array:
        """Rows of one compound get one number, so that no fold is tested on what it trained on."""
        if not (self.holds_out or self.plan.space):
            return np.arange(len(self.X))
        from bench.chem.identity import compound_groups

        return np.asarray(pd.factorize(compound_groups(self.X.rows["smiles"]))[0])


def _within(train: Dataset, bounds: list[float] | None) -> Dataset:
    if bounds is None:
        return train
    rows = train.rows[train.rows["value"].between(bounds[0] - 1e-9, bounds[1] + 1e-9)]
    if len(rows) < 2:
        raise InputError(f"train_range={bounds} leaves {len(rows)} of {train.label}'s molecules")
    return replace(train, rows=rows)
