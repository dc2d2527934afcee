"""One form of a molecule, so that its features do not depend on how its SMILES was written."""

from rdkit import Chem, rdBase

from bench.chem.parse import READ_FROM


def canonical_smiles(mol: Chem.Mol) -> str:
    text = str(Chem.MolToSmiles(mol))
    if ":" not in text:  # no atom has a map number
        return text
    plain = Chem.Mol(mol)
    for atom in plain.GetAtoms():
        atom.SetAtomMapNum(0)
    return str(Chem.MolToSmiles(plain))


def canonical(mol: Chem.Mol) -> Chem.Mol:
    """The molecule with its atoms, bonds and rings in canonical order."""
    text = canonical_smiles(mol)
    if mol.HasProp(READ_FROM) and mol.GetProp(READ_FROM) == text:
        return mol
    with rdBase.BlockLogs():
        copy = Chem.MolFromSmiles(text)
    if copy is None:
        raise ValueError("RDKit cannot read its own canonical SMILES of this structure")
    return copy
