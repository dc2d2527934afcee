"""Bemis-Murcko scaffolds."""

from collections.abc import Iterable

from rdkit import Chem
from rdkit.Chem.Scaffolds import MurckoScaffold

from bench.chem.parse import parse_smiles
from bench.runtime import workers

_WORTH_WORKERS = 5_000  # molecules


def scaffolds(smiles: Iterable[str]) -> list[str]:
    """Each molecule's rings and their linkers, without stereochemistry; empty if it has no ring."""
    return workers.each(_scaffold, list(smiles), _WORTH_WORKERS)


def _scaffold(smiles: str) -> str:
    mol = parse_smiles(smiles)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    Chem.RemoveStereochemistry(mol)
    return str(MurckoScaffold.MurckoScaffoldSmiles(mol=mol))
