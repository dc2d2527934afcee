"""SMILES to molecules, refusing what RDKit would quietly read as something else."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors

from bench.runtime.limits import MAX_HEAVY_ATOMS

READ_FROM = "_read_from"  # a property: the SMILES, on a molecule that is as it was read
# No molecule within the atom limit needs more, and longer text can take RDKit minutes.
_MAX_LENGTH = 40 * MAX_HEAVY_ATOMS
_CX = re.compile(r"\S+ +\|[^|]*\|")  # CXSMILES: the only text that may follow a space
_MANY_COMPOUNDS = re.compile(r"[|,](?:Sg|LN|m|RG):")
_shared: ContextVar[dict[str, Chem.Mol] | None] = ContextVar("shared", default=None)


def _draft(text: str) -> Chem.Mol:
    """The atoms and bonds alone, which are quick to read."""
    draft = Chem.MolFromSmiles(text, sanitize=False)
    if draft is None:
        raise ValueError("the SMILES is not valid")
    if (size := draft.GetNumHeavyAtoms()) > MAX_HEAVY_ATOMS:
        raise ValueError(f"{size} heavy atoms are over the limit of {MAX_HEAVY_ATOMS}")
    return draft


@contextmanager
def parsing_once() -> Iterator[None]:
    """Within it, callers share one molecule for each SMILES, until one takes it by `hand_over`."""
    token = _shared.set({})
    try:
        yield
    finally:
        _shared.reset(token)


def hand_over(mol: Chem.Mol, smiles: str) -> Chem.Mol:
    """A molecule just parsed, for code that may alter it."""
    (_shared.get() or {}).pop(smiles, None)
    mol.SetProp(READ_FROM, smiles)
    return mol


def parse_smiles(smiles: str) -> Chem.Mol:
    """The molecule, or a ValueError that says why there is none."""
    if (shared := _shared.get()) is None:
        return _parse(smiles)
    return shared.get(smiles) or shared.setdefault(smiles, _parse(smiles))


def _parse(smiles: str) -> Chem.Mol:
    text = smiles.strip()
    if not text:
        raise ValueError("the SMILES is empty")
    if len(text) > _MAX_LENGTH:
        raise ValueError(f"the SMILES is too long for the limit of {MAX_HEAVY_ATOMS} heavy atoms")
    # RDKit stops at a space or a foreign character, and returns what it has read so far.
    if not (text.isascii() and text.isprintable()) or (" " in text and not _CX.fullmatch(text)):
        raise ValueError("the SMILES holds a space or a character that SMILES does not have")
    if " " in text and _MANY_COMPOUNDS.search(text):
        raise ValueError("the CXSMILES has a repeating or movable part, so it is no one compound")
    with rdBase.BlockLogs():
        # Shorter text cannot hold too many atoms, and is parsed only once.
        draft = _draft(text) if len(text) > MAX_HEAVY_ATOMS else None
        mol = Chem.MolFromSmiles(text)
        if mol is None:
            problems = Chem.DetectChemistryProblems(draft or _draft(text))
            raise ValueError(
                f"the SMILES is not valid: {problems[0].Message() if problems else text}"
            )
    if ("*" in text or "#0" in text) and any(a.GetAtomicNum() == 0 for a in mol.GetAtoms()):
        raise ValueError("the structure has a wildcard atom, so it is no one compound")
    return mol


def try_parse(smiles: str) -> tuple[Chem.Mol | None, str]:
    """The molecule and empty text, or None and the reason."""
    try:
        return parse_smiles(smiles), ""
    except ValueError as fault:
        return None, str(fault)


def parse_fault(smiles: str) -> str:
    """Why the SMILES gives no molecule, or empty text if it gives one."""
    return try_parse(smiles)[1]


def molar_mass(mol: Chem.Mol) -> float:
    """In g/mol, of the structure as drawn: counter-ions count."""
    return float(rdMolDescriptors._CalcMolWt(mol))  # Descriptors.MolWt, without its slow import


def smiles_of(mol: Chem.Mol) -> str:
    """Canonical SMILES. Only AND and OR groups of stereocentres make it a CXSMILES."""
    if all(g.GetGroupType() == Chem.STEREO_ABSOLUTE for g in mol.GetStereoGroups()):
        return str(Chem.MolToSmiles(mol))
    fields = Chem.CXSmilesFields.CX_ENHANCEDSTEREO
    return str(Chem.MolToCXSmiles(mol, Chem.SmilesWriteParams(), fields))
