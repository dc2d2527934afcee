"""The built-in protocols. A protocol is any object with scikit-learn's `split(X, y, groups)`.

`X` is the training rows with their `smiles`, and `groups` is equal for rows of one compound.
"""

from dataclasses import dataclass

import pandas as pd

from bench.data.folds import Split, balanced_folds, random_resamples, repeated_folds
from bench.errors import InputError
from bench.features import Array


def _require_count(name: str, value: object, least: int) -> None:
    if type(value) is not int or value < least:
        raise InputError(f"protocol.{name} must be a whole number, at least {least}")


@dataclass
class RandomResamples:
    resamples: int
    held_out: float
    in_full: int = 0  # the resamples of the published protocol
    random_state: int = 0

    def split(self, X: pd.DataFrame, y: Array, groups: Array) -> list[Split]:
        _require_count("resamples", self.resamples, 1)
        return random_resamples(groups, self.random_state, self.resamples, self.held_out)

    @property
    def description(self) -> str:
        of_all = f" of {self.in_full}" if self.resamples < self.in_full else ""
        return f"nested, {self.resamples}{of_all} resamples"


@dataclass
class RepeatedFolds:
    folds: int
    repeats: int
    random_state: int = 0

    def split(self, X: pd.DataFrame, y: Array, groups: Array) -> list[Split]:
        _require_count("folds", self.folds, 2)
        _require_count("repeats", self.repeats, 1)
        return repeated_folds(groups, self.random_state, self.folds, self.repeats)

    @property
    def description(self) -> str:
        return f"{self.repeats} x {self.folds}-fold cross-validation"


@dataclass
class ClusterFolds:
    by: str
    cutoff: float
    folds: int

    def split(self, X: pd.DataFrame, y: Array, groups: Array) -> list[Split]:
        from bench.clustering.butina import butina_labels
        from bench.clustering.scaffolds import scaffolds

        _require_count("folds", self.folds, 2)
        if self.by not in ("butina", "scaffold"):
            raise InputError("protocol.by must be butina or scaffold")
        smiles = X["smiles"].tolist()
        labels = scaffolds(smiles) if self.by == "scaffold" else butina_labels(smiles, self.cutoff)
        # Tautomers and salts of one compound may have fallen into different clusters.
        clusters = pd.factorize(pd.Series(labels).groupby(groups).transform("first"))[0]
        return balanced_folds(clusters, self.folds)

    @property
    def description(self) -> str:
        return f"{self.folds} folds by {self.by}"
