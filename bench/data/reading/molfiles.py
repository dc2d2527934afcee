"""Molfiles and InChI as SMILES, with their stereochemistry, or the reason why there is none."""

import re

from rdkit import Chem, rdBase

from bench.chem.parse import smiles_of
from bench.runtime import limits

COUNTS_LINE = re.compile(r"^.*V[23]000[ \t]*$", re.MULTILINE)
_COUNTS_WIDTH = 39
_POLYMER_GROUPS = {"SRU", "COP", "MON", "MER", "CRO", "GRA", "MOD", "ANY"}
_FLAT_METAL = Chem.MolFromSmarts("[Pt,Pd;D4]")


def with_three_header_lines(record: str) -> str:
    """Editors add or drop blanks before a record, and the format counts its lines and columns."""
    if not (counts := COUNTS_LINE.search(record)):
        return record
    header = ["", "", "", *record[: counts.start()].split("\n")[:-1]]
    line = counts[0] if counts[0].startswith(" ") else counts[0].rstrip().rjust(_COUNTS_WIDTH)
    return "\n".join([*header[-3:], line + record[counts.end() :]])


def _check_size(mol: Chem.Mol) -> None:
    if (size := mol.GetNumHeavyAtoms()) > limits.MAX_HEAVY_ATOMS:
        raise ValueError(f"{size} heavy atoms are over the limit of {limits.MAX_HEAVY_ATOMS}")


def _check_draft(draft: Chem.Mol | None) -> None:
    if draft is None:
        raise ValueError("the structure block is not valid")
    if not draft.GetNumAtoms():
        raise ValueError("the structure block has no atoms")
    _check_size(draft)
    # SMILES would show each of these as some plain molecule that was not meant.
    if any(atom.HasProp("molFileAlias") for atom in draft.GetAtoms()):
        raise ValueError("the structure has a text label in place of atoms")
    if any(part.HasQuery() for part in (*draft.GetAtoms(), *draft.GetBonds())):
        raise ValueError("the structure has a query atom or bond, so it is no one compound")
    if any(g.GetProp("TYPE") in _POLYMER_GROUPS for g in Chem.GetMolSubstanceGroups(draft)):
        raise ValueError("the structure is a polymer")


def _with_parities(draft: Chem.Mol) -> Chem.Mol:
    """From the draft, since a parity counts the hydrogens that are drawn."""
    Chem.SanitizeMol(draft)
    Chem.AssignAtomChiralTagsFromMolParity(draft)
    mol = Chem.RemoveHs(draft)
    Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
    return mol


def _read_square_planes(mol: Chem.Mol) -> None:
    """A flat drawing shows cis and trans at platinum, and RDKit looks for them only in 3D."""
    if centres := mol.GetSubstructMatches(_FLAT_METAL):
        spatial = Chem.Mol(mol)
        spatial.GetConformer().Set3D(True)
        Chem.AssignAtomChiralTagsFromStructure(spatial)
        for (index,) in centres:
            seen, atom = spatial.GetAtomWithIdx(index), mol.GetAtomWithIdx(index)
            if seen.GetChiralTag() == Chem.CHI_SQUAREPLANAR:
                atom.SetChiralTag(Chem.CHI_SQUAREPLANAR)
                atom.SetUnsignedProp(
                    "_chiralPermutation", seen.GetUnsignedProp("_chiralPermutation")
                )


def read_molfile(block: str) -> Chem.Mol:
    """The molecule, or a ValueError that says why there is none."""
    if block.count("\nM  END") > 1:
        raise ValueError("the record holds two structures: a line with $$$$ is missing")
    with rdBase.BlockLogs():
        _check_draft(draft := Chem.MolFromMolBlock(block, sanitize=False))
        if (mol := Chem.MolFromMolBlock(block)) is None:
            raise ValueError("the structure has an impossible valence or aromatic ring")
        if mol.GetConformer().Is3D() and mol.GetConformer().GetPositions().any():
            return mol
        has_parities = any(a.HasProp("molParity") for a in draft.GetAtoms())
        if has_parities and not stereocentres(mol):
            mol = _with_parities(draft)
        if mol.GetConformer().GetPositions().any():
            _read_square_planes(mol)
    return mol


def stereocentres(mol: Chem.Mol) -> list[int]:
    tags = (Chem.CHI_TETRAHEDRAL_CW, Chem.CHI_TETRAHEDRAL_CCW)
    return [atom.GetIdx() for atom in mol.GetAtoms() if atom.GetChiralTag() in tags]


def _read_inchi(text: str) -> Chem.Mol:
    with rdBase.BlockLogs():
        mol = Chem.MolFromInchi(text) if text.isascii() else None
    if mol is None:
        raise ValueError("the InChI is not valid")
    _check_size(mol)
    return racemate(mol) if "/s3" in text else mol


def racemate(mol: Chem.Mol) -> Chem.Mol:
    both = Chem.RWMol(mol)
    both.SetStereoGroups([Chem.CreateStereoGroup(Chem.STEREO_AND, both, stereocentres(both))])
    return both


def as_smiles(text: str) -> tuple[str, str]:
    """The SMILES of an InChI or a molfile and empty text, or empty text and the reason."""
    try:
        if text.startswith("InChI="):
            return smiles_of(_read_inchi(text)), ""
        return smiles_of(read_molfile(with_three_header_lines(re.sub(r"\r+\n?", "\n", text)))), ""
    except ValueError as problem:
        return "", str(problem)
