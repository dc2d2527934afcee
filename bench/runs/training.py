"""One fit, as the parent process sees it: its identity, its checks and its training data.

Test sets that use the same training set share it.
"""

import logging
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from bench import catalog, featurizing
from bench.dataset import Dataset, frame_hash
from bench.errors import BenchError, InputError, Unsuitable
from bench.features import Array, Features
from bench.runs.plan import Plan, Traits
from bench.runs.recipe import Recipe
from bench.runs.space import check_space
from bench.runtime import cache, provenance, workers
from bench.runtime.limits import require_memory

log = logging.getLogger(__name__)
# With more of its training rows lost than this, a run is not the run that was asked for.
_MOST_EXCLUDED = 0.1


def _traits(plan: Plan, n_rows: int, n_columns: int) -> Traits:
    from bench.runs.fitting import traits

    return traits(plan, n_rows, n_columns)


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
        self.about = {name: featurizing.describe(name, c) for name, c in self.featurizers.items()}
        self.holds_out = config["protocol"]["name"] != "holdout"
        self.code = provenance.fingerprint(*self._modules())
        workers.expect(self.code.sources)
        # Another kind of model would inherit TensorFlow's memory, and report it as its own.
        workers.expect({"extra": recipe.estimator.get("requires")})
        self.key = cache.digest(
            frame_hash(self.train.inputs.join([self.train.rows["value"], self.train.side_labels])),
            self.looked_up(self.train),
            list(self.featurizers.items()),
            recipe.estimator,
            list(recipe.space.items()),
            config["search"] if recipe.space else None,
            config["protocol"],
            config["seed"],
            self.code.key,
        )[:24]
        self.plan = Plan(
            recipe.estimator,
            self._featurizers_styled("transformer"),
            recipe.space,
            config["search"],
            config["seed"],
            cache.cache_dir() / "fits" / self.key,
        )

    def _modules(self) -> list[str]:
        modules = ["bench.runs.fitting", "bench.runs.training", "bench.featurizing"]
        if self.holds_out:
            modules.append("bench.runs.validation")
        return [*modules, *provenance.modules_in([self.recipe.estimator, self.featurizers])]

    def _featurizers_styled(self, style: str) -> catalog.Config:
        return {n: c for n, c in self.featurizers.items() if self.about[n].style == style}

    def looked_up(self, data: Dataset) -> str | None:
        """A hash of the features that come from outside the structures, and so may change."""
        if not (lookups := self._featurizers_styled("lookup")):
            return None
        features, _ = featurizing.featurize(lookups, data.inputs)
        return frame_hash(pd.DataFrame(features.matrix(), features.rows.index))

    @cached_property
    def traits(self) -> Traits:
        shape = len(self.train.rows), sum(len(about.columns) for about in self.about.values())
        return cache.remember(
            f"fits/{self.key}/traits", lambda: workers.call(_traits, self.plan, *shape)
        )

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
        _refuse_copied_labels(featurizing.featurize(lookups, self.train.inputs)[0], self.train)

    @cached_property
    def _featurized(self) -> tuple[Features, dict[str, str]]:
        rows = self.train.inputs if self.traits.learns else self.train.inputs.iloc[:0]
        features, excluded = featurizing.featurize(self.featurizers, rows)
        features = Features(features.rows.join(self.train.side_labels), features.blocks)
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
        from bench.chem.identity import loose_keys

        return np.asarray(pd.factorize(pd.Series(loose_keys(self.X.rows["smiles"])))[0])


def _within(train: Dataset, bounds: list[float] | None) -> Dataset:
    if bounds is None:
        return train
    rows = train.rows[train.rows["value"].between(bounds[0] - 1e-9, bounds[1] + 1e-9)]
    if len(rows) < 2:
        raise InputError(f"train_range={bounds} leaves {len(rows)} of {train.label}'s molecules")
    return replace(train, rows=rows)


def _refuse_copied_labels(looked_up: Features, train: Dataset) -> None:
    """A table of descriptors is often exported with the measured values still in it."""
    table = pd.DataFrame(looked_up.matrix(), looked_up.rows.index, looked_up.columns, dtype=float)
    varied = table.loc[:, table.nunique() >= 10]
    with np.errstate(all="ignore"):
        # By rank, which also finds the labels in another unit or before their logarithm.
        copies = varied.corrwith(train.rows["value"], method="spearman").abs() > 0.999
    if copies.any():
        raise InputError(
            f"{', '.join(copies.index[copies])} is a copy of the training labels, not a feature. "
            "Take it out of the table."
        )
