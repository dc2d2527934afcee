"""The base of the featurizers that need a molecule's 3D structure."""

from abc import abstractmethod
from typing import Any, Protocol

from rdkit import Chem

from bench.contracts import Featurizer

BOHR = 0.529177210903  # Å


class Geometry(Protocol):
    def prepare(self) -> None: ...

    def __call__(self, mol: Chem.Mol) -> Chem.Mol:
        """The molecule with its hydrogens and one conformer, or ValueError."""


class SpatialFeaturizer(Featurizer):
    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry

    def prepare(self) -> None:
        self.geometry.prepare()

    def featurize(self, mol: Chem.Mol) -> Any:
        return self.describe(self.geometry(mol))

    @abstractmethod
    def describe(self, placed: Chem.Mol) -> Any: ...
