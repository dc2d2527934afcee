"""A molecule with the atomic properties by which Mordred weights it."""

from copy import copy
from functools import cache, cached_property

import numpy as np
from mordred import _atomic_property as atomic
from rdkit import Chem
from rdkit.Chem import rdPartialCharges

from bench.features import Array

from .. import skeleton
from ..skeleton import Values, named

__all__ = ["ELEMENT_PROPERTIES", "PROPERTIES", "Skeleton", "Values", "element_properties", "named"]
# Mordred's abbreviations: atomic number, mass, volume, three electronegativities, polarizability
# and ionization potential; before them charge, valence and sigma electrons, and intrinsic state.
ELEMENT_PROPERTIES = ("Z", "m", "v", "se", "pe", "are", "p", "i")
PROPERTIES = ("c", "dv", "d", "s", *ELEMENT_PROPERTIES)


@cache
def element_properties(number: int) -> tuple[float, ...]:
    return tuple(atomic.getters[name](Chem.Atom(number)) for name in ELEMENT_PROPERTIES)


class Skeleton(skeleton.Skeleton):
    @cached_property
    def kekulized(self) -> "Skeleton":
        if not any(self.aromatic):
            return self
        twin = copy(self)  # only the bonds' orders differ, so the rest is not read again
        twin.mol = Chem.Mol(self.mol)
        Chem.Kekulize(twin.mol)
        twin.bonds, twin.orders = list(self.bonds), self.orders.copy()
        twin.bond_types = list(self.bond_types)
        for index in np.flatnonzero(self.orders == 1.5).tolist():
            twin.bonds[index] = bond = twin.mol.GetBondWithIdx(index)
            twin.orders[index], twin.bond_types[index] = (
                bond.GetBondTypeAsDouble(),
                bond.GetBondType(),
            )
        vars(twin).pop("neighbours", None)
        return twin

    @property
    def periods(self) -> Array:
        return np.array([atomic.period[number] for number in self.elements.tolist()])

    @cached_property
    def properties(self) -> Array:
        """A row for each of PROPERTIES, all NaN if one atom has no value."""
        rdPartialCharges.ComputeGasteigerCharges(self.mol)
        outer = self.outer_electrons
        spent = np.add(self.formal_charges, self.hydrogens)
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
