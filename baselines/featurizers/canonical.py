"""One form of a molecule, so that its features do not depend on how its SMILES was written."""

from rdkit import Chem, rdBase


def canonical_smiles(mol: Chem.Mol) -> str:
    text = str(Chem.MolToSmiles(mol))
    if ":" not in text:  # no atom has a map number
        return text
    plain = Chem.Mol(mol)
    for atom in plain.GetAtoms():
        atom.SetAtomMapNum(0)
    return str(Chem.MolToSmiles(plain))


def canonical(mol: Chem.Mol) -> Chem.Mol:
    """A copy with its atoms, bonds and rings in canonical order."""
    with rdBase.BlockLogs():
        copy = Chem.MolFromSmiles(canonical_smiles(mol))
    if copy is None:
        raise ValueError("RDKit cannot read its own canonical SMILES of this structure")
    return copy
