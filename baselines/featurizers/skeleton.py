"""A molecule as arrays, read out of RDKit once for all descriptors."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from rdkit import Chem

from bench.features import Array

Values = dict[str, float]


def named(names: Iterable[str], values: Array) -> Values:
    return dict(zip(names, values.ravel().tolist(), strict=True))


class Skeleton:
    def __init__(self, mol: Chem.Mol) -> None:
        self.mol = mol
        self.size: int = mol.GetNumAtoms()
        # Several times faster than RDKit's iterators.
        self.atoms = list(map(mol.GetAtomWithIdx, range(self.size)))
        self.bonds = list(map(mol.GetBondWithIdx, range(mol.GetNumBonds())))
        self.elements = np.array([atom.GetAtomicNum() for atom in self.atoms])
        self.pairs = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in self.bonds]
        self.ends = np.array(self.pairs, np.int64).reshape(-1, 2)
        self.bond_types = [bond.GetBondType() for bond in self.bonds]
        self.orders = np.array([bond.GetBondTypeAsDouble() for bond in self.bonds])
        self.degrees = np.bincount(self.ends.ravel(), minlength=self.size)

    def bond_matrix(self, weights: Array, elsewhere: float = 0.0) -> Array:
        """A symmetric matrix for each row of `weights`, which has one column for each bond."""
        matrix = np.full((*weights.shape[:-1], self.size, self.size), elsewhere)
        first, second = self.ends.T
        matrix[..., first, second] = matrix[..., second, first] = weights
        return matrix

    def burden_range(self, weights: Array, diagonals: Array) -> Array:
        """The lowest and highest eigenvalue of Burden's matrix, for each row of `diagonals`."""
        matrices = np.repeat(self.bond_matrix(weights, 0.001)[None], len(diagonals), axis=0)
        matrices.reshape(len(diagonals), -1)[:, :: self.size + 1] = diagonals
        return np.linalg.eigvalsh(matrices)[:, [0, -1]]

    @cached_property
    def heavy_bonds(self) -> Array:
        """Deuterium and lone hydrogens stay in even the hydrogen-free form of a molecule."""
        return np.asarray((self.elements[self.ends] != 1).all(axis=1))

    @cached_property
    def neighbours(self) -> list[list[tuple[int, float]]]:
        """For each atom, the atoms bonded to it and the orders of those bonds."""
        found: list[list[tuple[int, float]]] = [[] for _ in self.atoms]
        for (first, second), order in zip(self.pairs, self.orders.tolist(), strict=True):
            found[first].append((second, order))
            found[second].append((first, order))
        return found

    @cached_property
    def adjacency(self) -> Array:
        return self.bond_matrix(np.ones(len(self.bonds)))

    @cached_property
    def distances(self) -> Array:
        """In bonds, and infinite between fragments."""
        distances = Chem.GetDistanceMatrix(self.mol, force=True)
        return np.where(distances < self.size, distances, np.inf)

    @cached_property
    def connected(self) -> bool:
        return len(Chem.GetMolFrags(self.mol)) == 1

    @cached_property
    def aromatic(self) -> list[bool]:
        return [atom.GetIsAromatic() for atom in self.atoms]

    @cached_property
    def hydrogens(self) -> list[int]:
        return [atom.GetTotalNumHs(True) for atom in self.atoms]

    @cached_property
    def formal_charges(self) -> list[int]:
        return [atom.GetFormalCharge() for atom in self.atoms]

    @cached_property
    def masses(self) -> list[float]:
        return [atom.GetMass() for atom in self.atoms]

    @cached_property
    def outer_electrons(self) -> Array:
        return np.asarray(_OUTER_ELECTRONS[self.elements])


_OUTER_ELECTRONS = np.array([Chem.GetPeriodicTable().GetNOuterElecs(z) for z in range(119)])
