"""SMILES to molecules, refusing what RDKit would quietly read as something else."""

from rdkit import Chem, rdBase

from bench.runtime.limits import MAX_HEAVY_ATOMS

# No molecule within the atom limit needs more, and longer text can take RDKit minutes.
_MAX_LENGTH = 40 * MAX_HEAVY_ATOMS


def parse_smiles(smiles: str) -> Chem.Mol:
    """The molecule, or a ValueError that says why there is none."""
    text = smiles.strip()
    if not text:
        raise ValueError("the SMILES is empty")
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"the SMILES is too long for the limit of {MAX_HEAVY_ATOMS} heavy atoms")
    # RDKit stops at a space or a foreign character, and returns what it has read so far.
    if not (text.isascii() and text.isprintable()) or " " in text:
        raise ValueError("the SMILES holds a space or a character that SMILES does not have")
    with rdBase.BlockLogs():
        draft = Chem.MolFromSmiles(text, sanitize=False)
        if draft is None:
            raise ValueError("the SMILES is not valid")
        if (size := draft.GetNumHeavyAtoms()) > MAX_HEAVY_ATOMS:
            raise ValueError(f"{size} heavy atoms are over the limit of {MAX_HEAVY_ATOMS}")
        mol = Chem.MolFromSmiles(text)
        if mol is None:
            problems = Chem.DetectChemistryProblems(draft)
            raise ValueError(
                f"the SMILES is not valid: {problems[0].Message() if problems else text}"
            )
    if ("*" in text or "#0" in text) and any(a.GetAtomicNum() == 0 for a in mol.GetAtoms()):
        raise ValueError("the structure has a wildcard atom, so it is no one compound")
    return mol
