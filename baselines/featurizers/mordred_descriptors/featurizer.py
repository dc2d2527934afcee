"""Joins our families of Mordred descriptors with those that the library computes."""

from functools import cached_property

import numpy as np
from mordred import Calculator, descriptors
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
from .skeleton import Skeleton, Values
from .spectra import burden_eigenvalues, matrix_spectra
from .topochemical import topochemical

# For a salt, Mordred computes these as if 1e8 bonds lay between the ions.
FALSE_FOR_SALTS = (
    *("BalabanJ", "Diameter", "ECIndex", "PetitjeanIndex", "Radius", "TopoShapeIndex", "WPath"),
)


def _kekulized(mol: Chem.Mol) -> Chem.Mol:
    copy = Chem.Mol(mol)
    Chem.Kekulize(copy)
    return copy


def _our_values(mol: Chem.Mol) -> Values:
    plain = Skeleton(Chem.RemoveHs(mol, updateExplicitCount=True))
    with_hydrogens = Skeleton(Chem.AddHs(mol))
    values = autocorrelations(with_hydrogens) | constitution(with_hydrogens)
    values |= information_content(Skeleton(_kekulized(with_hydrogens.mol)))
    values |= ring_counts(plain) | topological_charges(plain)
    values |= chi_indices(plain) | path_descriptors(plain) | estates(plain) | distance_edges(plain)
    if plain.connected:
        values |= matrix_spectra(plain) | burden_eigenvalues(plain)
        values |= topochemical(Skeleton(_kekulized(plain.mol)))
    else:
        values |= dict.fromkeys(FALSE_FOR_SALTS, np.nan)
    return values


class Mordred(Featurizer):
    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(COLUMNS.split())

    @cached_property
    def _library(self) -> tuple[list[str], Calculator]:
        ours = _our_values(Chem.MolFromSmiles("CCO"))
        names = [name for name in self.columns if name not in ours]
        everything = Calculator(descriptors, ignore_3D=True)
        return names, Calculator([everything[name] for name in names])

    def featurize(self, mol: Chem.Mol) -> Array:
        mol = canonical(mol)
        with np.errstate(all="ignore"), rdBase.BlockLogs():
            names, calculator = self._library
            values = dict(zip(names, calculator(mol), strict=True)) | _our_values(mol)
        row = np.array([float(values.get(name, np.nan)) for name in self.columns])
        return np.where(np.isfinite(row), row, np.nan)
