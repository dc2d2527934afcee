"""What a featurizer and a model must do. The baselines use nothing that yours cannot."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd
from rdkit import Chem

from bench.errors import BenchError
from bench.features import Kind

if TYPE_CHECKING:
    from bench.contracts.model import Model as Model


class Diverged(BenchError):
    """Training gave values that are not finite."""


@dataclass(frozen=True)
class Pretraining:
    """The compounds whose labels a model or featurizer learned from before the run."""

    name: str
    keys: frozenset[str]  # from `bench.chem.identity.hashed_keys`


class Pretrained(ABC):
    """For a model or featurizer that brings weights. Each run counts their overlap."""

    @abstractmethod
    def pretraining(self, property: str) -> Pretraining:
        """The compounds with any label that bears on this property. If in doubt, all of them."""


class Featurizer(ABC):
    """Features that depend on the structure alone. They are cached by molecule."""

    kind: ClassVar[Kind] = "table"

    @property
    @abstractmethod
    def columns(self) -> Sequence[str]:
        """The names of the values, the same for every molecule. Empty for a graph."""

    @abstractmethod
    def featurize(self, mol: Chem.Mol) -> Any:
        """One value for each column (NaN where missing), or any picklable object for a graph.

        Raise ValueError, with the reason, for a molecule that can have no features at all.
        """

    def prepare(self) -> None:  # noqa: B027
        """Fetch whatever `featurize` needs. Called once, before any molecule."""


class Lookup(ABC):
    """Features that are looked up for a row, not computed. They are never cached."""

    kind: ClassVar[Kind] = "table"

    @abstractmethod
    def lookup(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Numeric columns, indexed by the ids of `rows`. Leave out a row that has no entry."""

    @property
    @abstractmethod
    def absent(self) -> str:
        """Why a row can be left out, as in "has no supplied melting point"."""


def __getattr__(name: str) -> Any:
    """`Model` brings scikit-learn, which a process that only featurizes should not wait for."""
    if name != "Model":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from bench.contracts.model import Model

    return Model
