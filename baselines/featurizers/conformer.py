"""A 3D structure for any molecule, from RDKit's seeded distance geometry and a force field."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers

from bench.errors import InputError
from bench.features import Array

from .canonical import canonical

# Limits are in atoms and attempts, never in seconds, so that load changes no geometry.
MAX_ATOMS = 300
_TRIES, _LAST_TRIES = 5, 50
_RELAXATION_STEPS = 500
_GAP = 3.0  # Å between the parts of a salt


def placed(mol: Chem.Mol, positions: Array) -> Chem.Mol:
    """A copy whose one conformer has these positions, in Å."""
    copy, conformer = Chem.Mol(mol), Chem.Conformer(mol.GetNumAtoms())
    conformer.SetPositions(np.ascontiguousarray(positions, dtype=float))
    copy.RemoveAllConformers()
    copy.AddConformer(conformer, assignId=True)
    return copy


def _attempts(part: Chem.Mol) -> Iterator[tuple[Chem.Mol, Any, int]]:
    """From the best informed to the most lenient, which strained cages need."""
    yield part, rdDistGeom.ETKDGv3(), _TRIES
    for recipe in (rdDistGeom.ETKDGv3(), rdDistGeom.EmbedParameters()):
        recipe.useRandomCoords = recipe.ignoreSmoothingFailures = True
        yield part, recipe, _TRIES
    flat = Chem.Mol(part)  # bridges are often drawn with a stereochemistry that cannot exist
    Chem.RemoveStereochemistry(flat)
    yield flat, recipe, _TRIES
    yield flat, recipe, _LAST_TRIES


def _lowest(mol: Chem.Mol) -> Array:
    """The positions of the best conformer, after relaxing all where a force field has the atoms."""
    relaxed = [(0, 0.0)]
    if mol.GetNumBonds() and rdForceFieldHelpers.MMFFHasAllMoleculeParams(mol):
        relaxed = rdForceFieldHelpers.MMFFOptimizeMoleculeConfs(mol, maxIters=_RELAXATION_STEPS)
    elif mol.GetNumBonds() and rdForceFieldHelpers.UFFHasAllMoleculeParams(mol):
        relaxed = rdForceFieldHelpers.UFFOptimizeMoleculeConfs(mol, maxIters=_RELAXATION_STEPS)
    best = int(np.argmin([energy for _, energy in relaxed]))
    return np.asarray(mol.GetConformers()[best].GetPositions())


@dataclass(frozen=True)
class Conformer:
    """The lowest in energy of `count` conformers. The parts of a salt are laid side by side."""

    seed: int = 0
    count: int = 1

    def __post_init__(self) -> None:
        if not 0 <= self.seed < 2**31 - 1 or self.count < 1:
            raise InputError("A conformer needs a seed of 0 or more, and a count of 1 or more.")

    def prepare(self) -> None:
        """Nothing needs fetching."""

    def __call__(self, mol: Chem.Mol) -> Chem.Mol:
        whole = Chem.AddHs(canonical(mol))
        if (size := whole.GetNumAtoms()) > MAX_ATOMS:
            raise ValueError(f"{size} atoms with hydrogens are over a conformer's {MAX_ATOMS}")
        positions, edge = np.zeros((size, 3)), 0.0
        parts = zip(Chem.GetMolFrags(whole), Chem.GetMolFrags(whole, asMols=True), strict=True)
        with rdBase.BlockLogs():
            for atoms, part in parts:
                shape = self._embedded(part)
                shape[:, 0] += edge - shape[:, 0].min()
                positions[list(atoms)], edge = shape, shape[:, 0].max() + _GAP
        return placed(whole, positions)

    def _embedded(self, part: Chem.Mol) -> Array:
        try:
            for trial, recipe, tries in _attempts(part):
                recipe.randomSeed = self.seed + 1  # from 0, RDKit makes every conformer the same
                recipe.maxIterations = tries
                if rdDistGeom.EmbedMultipleConfs(trial, self.count, recipe):
                    return _lowest(trial)
        except RuntimeError as error:
            raise ValueError("RDKit cannot build this structure in 3D") from error
        raise ValueError("RDKit found no conformer")
