"""A molecule as arrays, read out of RDKit once for all descriptors."""

from collections.abc import Iterable
from functools import cache, cached_property

import numpy as np
from mordred import _atomic_property as atomic
from rdkit import Chem
from rdkit.Chem import rdPartialCharges

from bench.features import Array

Values = dict[str, float]
# Mordred's abbreviations: atomic number, mass, volume, three electronegativities, polarizability
# and ionization potential; before them charge, valence and sigma electrons, and intrinsic state.
ELEMENT_PROPERTIES = ("Z", "m", "v", "se", "pe", "are", "p", "i")
PROPERTIES = ("c", "dv", "d", "s", *ELEMENT_PROPERTIES)


def named(names: Iterable[str], values: Array) -> Values:
    return dict(zip(names, values.ravel().tolist(), strict=True))


@cache
def element_properties(number: int) -> tuple[float, ...]:
    return tuple(atomic.getters[name](Chem.Atom(number)) for name in ELEMENT_PROPERTIES)


class Skeleton:
    def __init__(self, mol: Chem.Mol) -> None:
        self.mol = mol
        self.size: int = mol.GetNumAtoms()
        self.atoms = [mol.GetAtomWithIdx(index) for index in range(self.size)]
        self.bonds = [mol.GetBondWithIdx(index) for index in range(mol.GetNumBonds())]
        self.elements = np.array([atom.GetAtomicNum() for atom in self.atoms])
        ends = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in self.bonds]
        self.ends = np.array(ends, np.int64).reshape(-1, 2)
        self.orders = np.array([bond.GetBondTypeAsDouble() for bond in self.bonds])
        self.degrees = np.bincount(self.ends.ravel(), minlength=self.size)
        # Deuterium and lone hydrogens stay in even the hydrogen-free form of a molecule.
        self.heavy_bonds = (self.elements[self.ends] != 1).all(axis=1)

    def bond_matrix(self, weights: Array, elsewhere: float = 0.0) -> Array:
        """A symmetric matrix for each row of `weights`, which has one column for each bond."""
        matrix = np.full((*weights.shape[:-1], self.size, self.size), elsewhere)
        first, second = self.ends.T
        matrix[..., first, second] = matrix[..., second, first] = weights
        return matrix

    @cached_property
    def adjacency(self) -> Array:
        return self.bond_matrix(np.ones(len(self.bonds)))

    @cached_property
    def distances(self) -> Array:
        """In bonds, and infinite between fragments."""
        distances = Chem.GetDistanceMatrix(self.mol, force=True)
        return np.where(distances < self.size, distances, np.inf)

    @property
    def connected(self) -> bool:
        return bool(np.isfinite(self.distances).all())

    @property
    def outer_electrons(self) -> Array:
        return np.array(list(map(Chem.GetPeriodicTable().GetNOuterElecs, self.elements.tolist())))

    @property
    def periods(self) -> Array:
        return np.array([atomic.period[number] for number in self.elements.tolist()])

    @cached_property
    def properties(self) -> Array:
        """A row for each of PROPERTIES, all NaN if one atom has no value."""
        rdPartialCharges.ComputeGasteigerCharges(self.mol)
        outer = self.outer_electrons
        spent = np.array([a.GetFormalCharge() + a.GetTotalNumHs(True) for a in self.atoms])
        heavy = self.elements != 1
        valence = np.where(heavy, (outer - spent) / (self.elements - outer - 1), 0)
        sigma = self.adjacency @ heavy
        rows = np.array(
            [
                [atomic.get_gasteiger_charge(atom) for atom in self.atoms],
                valence,
                sigma,
                ((2 / self.periods) ** 2 * valence + 1) / sigma,
                *zip(*map(element_properties, self.elements.tolist()), strict=True),
            ]
        )
        rows[~np.isfinite(rows).all(axis=1)] = np.nan
        return rows
