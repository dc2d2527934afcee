"""Joins our families of Mordred descriptors with those that the library computes."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from mordred import Calculator
from rdkit import Chem

from ..canonical import canonical
from ..stepwise import Stepwise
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


def _our_values(plain: Skeleton, with_hydrogens: Skeleton) -> Iterator[Values]:
    yield autocorrelations(with_hydrogens)
    yield constitution(with_hydrogens)
    yield information_content(with_hydrogens.kekulized)
    for family in (ring_counts, topological_charges, chi_indices, path_descriptors):
        yield family(plain)
    yield estates(plain) | distance_edges(plain)
    if plain.connected:
        yield matrix_spectra(plain)
        yield burden_eigenvalues(plain)
        yield topochemical(plain.kekulized)
    else:
        yield dict.fromkeys(FALSE_FOR_SALTS, np.nan)


class Mordred(Stepwise):
    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(COLUMNS.split())

    @cached_property
    def _library(self) -> tuple[list[str], Calculator]:
        from mordred import descriptors  # slow to import, and most molecules do not need it

        ours = set().union(*_our_values(*_skeletons(Chem.MolFromSmiles("CCO"))))
        names = [name for name in self.columns if name not in ours]
        everything = Calculator(descriptors, ignore_3D=True)
        return names, Calculator([everything[name] for name in names])

    def steps(self, mol: Chem.Mol, known: Values) -> Iterator[Values]:
        skeletons = _skeletons(mol := canonical(mol))
        yield {}
        yield from _our_values(*skeletons)
        yield from simple_descriptors(*skeletons, known)
        if "SLogP" not in known:
            names, calculator = self._library
            rest = zip(names, map(float, calculator(mol)), strict=True)
            yield {name: value for name, value in rest if name not in known}
