"""Sorted Coulomb matrices (Rupp et al. 2012, Phys. Rev. Lett. 108:058301)."""

import numpy as np
from rdkit import Chem

from bench.features import Array

from .spatial import BOHR, Geometry, SpatialFeaturizer


class CoulombMatrix(SpatialFeaturizer):
    """The lower triangle in atomic units, rows by falling norm, padded with zeros."""

    def __init__(self, geometry: Geometry, max_atoms: int = 200) -> None:
        super().__init__(geometry)
        self.max_atoms = max_atoms
        self._columns = [f"{i}_{j}" for i in range(max_atoms) for j in range(i + 1)]

    @property
    def columns(self) -> list[str]:
        return self._columns

    def describe(self, placed: Chem.Mol) -> Array:
        if (size := placed.GetNumAtoms()) > self.max_atoms:
            raise ValueError(f"{size} atoms with hydrogens are over max_atoms, {self.max_atoms}")
        charges = np.array([atom.GetAtomicNum() for atom in placed.GetAtoms()])
        distances = Chem.Get3DDistanceMatrix(placed, force=True) / BOHR
        matrix = np.outer(charges, charges) / (distances + np.eye(size))
        np.fill_diagonal(matrix, 0.5 * charges**2.4)
        order = np.argsort(-np.linalg.norm(matrix, axis=1), kind="stable")
        triangle = matrix[np.ix_(order, order)][np.tril_indices(size)]
        return np.pad(triangle, (0, len(self._columns) - len(triangle)))
