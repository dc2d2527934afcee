"""Molecular graphs with DeepChem's default atom and bond features, as plain arrays.

The choice and order of the features are DeepChem's, so that its networks' weights mean the same
here. Nothing imports DeepChem, which would bring TensorFlow into every featurizing worker.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from rdkit import Chem

from bench.contracts import Featurizer
from bench.features import Array

MAX_DEGREE = 10
ATOM_FEATURES = 75
BOND_FEATURES = 6

_ELEMENTS = (  # noqa: SIM905
    "C N O S F Si P Cl Br Mg Na Ca Fe As Al I B V K Tl Yb Sb Sn Ag Pd Co Se Ti Zn H Li Ge Cu Au "
    "Ni Cd In Mn Zr Cr Pt Hg Pb other"
).split()
_HYBRIDS = [Chem.HybridizationType.names[name] for name in ("SP", "SP2", "SP3", "SP3D", "SP3D2")]
_BOND_TYPES = [Chem.BondType.names[name] for name in ("SINGLE", "DOUBLE", "TRIPLE", "AROMATIC")]


@dataclass(frozen=True, eq=False)
class Graph:
    """Atoms are in RDKit's order."""

    atoms: Array  # (atoms, ATOM_FEATURES)
    bonds: Array  # (bonds, 2): the atoms at the ends
    bond_features: Array  # (bonds, BOND_FEATURES)
    rings: tuple[tuple[int, ...], ...]
    ranks: Array  # each atom's place in an order that is the same for any way to write the SMILES

    @property
    def size(self) -> int:
        return len(self.atoms)


def _one_hot(value: Any, choices: Sequence[Any]) -> list[int]:
    """A value that is not among the choices counts as the last."""
    flags = [0] * len(choices)
    flags[choices.index(value) if value in choices else -1] = 1
    return flags


def _atom_features(atom: Chem.Atom) -> list[int]:
    if atom.GetDegree() > MAX_DEGREE:
        raise ValueError(f"an atom has more than the {MAX_DEGREE} neighbours that a graph allows")
    # As RDKit would write the atom, so that a needless [CH3] is no other atom than C.
    implicit_hydrogens = 0 if atom.GetSmarts().startswith("[") else atom.GetTotalNumHs()
    return [
        *_one_hot(atom.GetSymbol(), _ELEMENTS),
        *_one_hot(atom.GetDegree(), range(MAX_DEGREE + 1)),
        *_one_hot(implicit_hydrogens, range(7)),
        atom.GetFormalCharge(),
        atom.GetNumRadicalElectrons(),
        *_one_hot(atom.GetHybridization(), _HYBRIDS),
        atom.GetIsAromatic(),
        *_one_hot(atom.GetTotalNumHs(), range(5)),
    ]


def _bond_features(bond: Chem.Bond) -> list[bool]:
    kind = bond.GetBondType()
    return [*(kind == known for known in _BOND_TYPES), bond.GetIsConjugated(), bond.IsInRing()]


class GraphFeaturizer(Featurizer):
    kind = "graph"

    @property
    def columns(self) -> Sequence[str]:
        return ()

    def featurize(self, mol: Chem.Mol) -> Graph:
        mol = Chem.Mol(mol)
        for atom in mol.GetAtoms():
            atom.SetAtomMapNum(0)
        bonds = list(mol.GetBonds())
        ends = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in bonds]
        return Graph(
            atoms=np.array([_atom_features(atom) for atom in mol.GetAtoms()], np.int8),
            bonds=np.array(ends, np.int32).reshape(-1, 2),
            bond_features=np.array(list(map(_bond_features, bonds)), bool).reshape(
                -1, BOND_FEATURES
            ),
            rings=mol.GetRingInfo().AtomRings(),
            ranks=np.array(Chem.CanonicalRankAtoms(mol, includeChirality=False), np.int32),
        )
