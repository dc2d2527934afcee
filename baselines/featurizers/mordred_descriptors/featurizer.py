"""Joins our families of Mordred descriptors with those that the library computes."""

from functools import cached_property

import numpy as np
from mordred import Calculator
from rdkit import Chem, rdBase

from bench.contracts import Featurizer
from bench.features import Array

from ..canonical import canonical
from .atom_types import distance_edges, estates
from .autocorrelation import autocorrelations
from .columns import COLUMNS
from .connectivity import chi_indices, path_descriptors
from .counts import constitution, ring_counts, topological_charges
from .information import information_content
from .ordinary import simple_descriptors
from .skeleton import Skeleton, Values
from .spectra import burden_eigenvalues, matrix_spectra
from .topochemical import topochemical

# For a salt, Mordred computes these as if 1e8 bonds lay between the ions.
FALSE_FOR_SALTS = (
    *("BalabanJ", "Diameter", "ECIndex", "PetitjeanIndex", "Radius", "TopoShapeIndex", "WPath"),
)


def _skeletons(mol: Chem.Mol) -> tuple[Skeleton, Skeleton]:
    return Skeleton(Chem.RemoveHs(mol, updateExplicitCount=True)), Skeleton(Chem.AddHs(mol))


def _our_values(plain: Skeleton, with_hydrogens: Skeleton) -> Values:
    values = autocorrelations(with_hydrogens) | constitution(with_hydrogens)
    values |= information_content(with_hydrogens.kekulized)
    values |= ring_counts(plain) | topological_charges(plain)
    values |= chi_indices(plain) | path_descriptors(plain) | estates(plain) | distance_edges(plain)
    if plain.connected:
        values |= matrix_spectra(plain) | burden_eigenvalues(plain)
        values |= topochemical(plain.kekulized)
    else:
        values |= dict.fromkeys(FALSE_FOR_SALTS, np.nan)
    return values


class Mordred(Featurizer):
    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(COLUMNS.split())

    @cached_property
    def _library(self) -> tuple[list[str], Calculator]:
        from mordred import descriptors  # slow to import, and most molecules do not need it

        ours = _our_values(*_skeletons(Chem.MolFromSmiles("CCO")))
        names = [name for name in self.columns if name not in ours]
        everything = Calculator(descriptors, ignore_3D=True)
        return names, Calculator([everything[name] for name in names])

    def _library_values(self, mol: Chem.Mol) -> Values:
        names, calculator = self._library
        return dict(zip(names, map(float, calculator(mol)), strict=True))

    def featurize(self, mol: Chem.Mol) -> Array:
        mol = canonical(mol)
        with np.errstate(all="ignore"), rdBase.BlockLogs():
            skeletons = _skeletons(mol)
            values = _our_values(*skeletons)
            rest = simple_descriptors(*skeletons, values) or self._library_values(mol)
        row = np.array(list(map((rest | values).get, self.columns)), float)
        return np.where(np.isfinite(row), row, np.nan)
