"""Wildman and Crippen's atomic contributions to logP and molar refractivity.

RDKit searches for a hundred patterns to type the atoms. A type depends only on an atom and its
neighbours, and for oxygen on theirs too, so RDKit is asked only about surroundings that are new.
"""

from collections.abc import Hashable

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from bench.features import Array

from .skeleton import Skeleton

_known: dict[Hashable, list[float]] = {}


def _surroundings(skeleton: Skeleton) -> list[Hashable]:
    elements = skeleton.elements.tolist()
    kinds = list(zip(elements, skeleton.aromatic, skeleton.formal_charges, strict=True))
    near = [
        (kind, hydrogens, *sorted([(order, kinds[other]) for other, order in bonded]))
        for kind, hydrogens, bonded in zip(
            kinds, skeleton.hydrogens, skeleton.neighbours, strict=True
        )
    ]
    return [
        (own, *sorted([near[other] for other, _ in bonded]))
        if element == 8 and len(bonded) == 1
        else own
        for own, element, bonded in zip(near, elements, skeleton.neighbours, strict=True)
    ]


def crippen_contributions(skeleton: Skeleton) -> Array:
    """Rows of logP and refractivity for each atom, then of both for the hydrogens on it."""
    keys = _surroundings(skeleton)
    if not all(map(_known.__contains__, keys)):
        parts = np.array(rdMolDescriptors._CalcCrippenContribs(Chem.AddHs(skeleton.mol)))
        table = np.zeros((skeleton.size, 4))
        table[:, :2] = parts[: skeleton.size]
        owners = np.repeat(np.arange(skeleton.size), skeleton.hydrogens)
        np.add.at(table[:, 2:], owners, parts[skeleton.size :])
        _known.update(zip(keys, table.tolist(), strict=True))
    return np.array([_known[key] for key in keys]).T
