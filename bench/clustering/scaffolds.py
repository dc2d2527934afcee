"""Bemis-Murcko scaffolds."""

from collections.abc import Iterable

from rdkit import Chem
from rdkit.Chem.Scaffolds import MurckoScaffold

from bench.chem.parse import parse_smiles


def scaffolds(smiles: Iterable[str]) -> list[str]:
    """Each molecule's rings and their linkers, without stereochemistry; empty if it has no ring."""
    return [_scaffold(parse_smiles(text)) for text in smiles]


def _scaffold(mol: Chem.Mol) -> str:
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    Chem.RemoveStereochemistry(mol)
    return str(MurckoScaffold.MurckoScaffoldSmiles(mol=mol))
