"""The key of one component: a skeleton without bond orders, charges, isotopes or stereochemistry.

Hydrogens that a tautomer or a change of pH can move are only counted; the others stay on their
carbons, so 1-hexene is not 2-hexene. Rings that open by tautomerism are opened. Nothing is
enumerated, so nothing can time out.
"""

import hashlib
import re

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

_EVERY_MATCH = Chem.SubstructMatchParameters()
_EVERY_MATCH.uniquify, _EVERY_MATCH.maxMatches = False, 100_000

# A carbon that holds a heteroatom and is trigonal in some tautomer: it is so as drawn (a ketone's
# and its enol's alike), or lies beside one that is (as in an amino ketone).
_HETERO = "[#7,#8,#16,#34]"
_PIVOT = f"#6;$([X3]~{_HETERO}),$(*(~{_HETERO})~[#6X3]~{_HETERO})"
# Each pattern ends at a carbon that can gain or lose a hydrogen, and holds in every tautomer.
_MOBILE_CARBONS = [
    Chem.MolFromSmarts(f"{start}~[#6;!H0]")
    for start in (
        f"[{_PIVOT}]",  # ketone and enol, imine and enamine
        # Enone and dienol, anthrone and anthranol. Not acids: 2- and 3-hexenoic are two compounds.
        f"[{_PIVOT};!$(*(~[#8])~[#8])]~[#6,#7]~[#6,#7]",
        "[#7,#8]~[#7]",  # oxime and nitroso, hydrazone and azo
        "[#7,#8]~[#7]~[#6]",  # their enamines
    )
]
_ACETAL_CARBON = "[CX4;r5,r6,r7;!$(C([!#6])([!#6])[!#6])]"
# Each pattern starts with the two atoms that the open-chain tautomer does not join.
_RING_CLOSURES = [
    Chem.MolFromSmarts(pattern)
    for pattern in (
        f"[OX2,SX2,$([NX3;r5,r6])]@{_ACETAL_CARBON}[OX2H,OX1-]",  # sugar, lactol, hydroxy lactam
        f"[OX2,SX2]@{_ACETAL_CARBON}[NX3;!H0]",  # oxazolidine and imino alcohol
        "[OX2;$(O[C,S]=O)]@[CX4;r5](c)(c)c1ccc([OX2H,OX1-,NX3])cc1",  # phthalein dye
        "[nX2]1[nX3;R2]c[nX2][nX2]1",  # fused tetrazole and azide
    )
]
_HYDROGENS_AND_CHARGE = re.compile(r"H(?![a-z])\d*|[+-]\d*")
_FARTHEST = 255  # bonds
_WEIGHT_BY_DISTANCE = np.frombuffer(hashlib.shake_128().digest(8 * (_FARTHEST + 1)), "<u8") | 1
_ODD, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)


def skeleton_key(component: Chem.Mol) -> str:
    """`heavy atoms:hydrogens/hash`, such as `C2O:H6/...` for ethanol."""
    mol = Chem.RWMol(component)
    if mol.GetNumAtoms() > mol.GetNumHeavyAtoms() > 0:
        mol = Chem.RWMol(Chem.RemoveAllHs(mol, sanitize=False))
        mol.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(mol)
    heavy_atoms = _HYDROGENS_AND_CHARGE.sub("", rdMolDescriptors.CalcMolFormula(mol))
    atoms = list(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms())))
    elements = list(map(Chem.Atom.GetAtomicNum, atoms))
    hydrogens = list(map(Chem.Atom.GetTotalNumHs, atoms))
    _open_rings(mol, hydrogens)
    mobile = {
        match[-1]
        for pattern in _MOBILE_CARBONS
        for match in mol.GetSubstructMatches(pattern, _EVERY_MATCH)
    }
    labels = [
        element + 1000 * (hydrogens[index] if element == 6 and index not in mobile else 0)
        for index, element in enumerate(elements)
    ]
    when_neutral = sum(hydrogens) - Chem.GetFormalCharge(mol)
    return f"{heavy_atoms}:H{when_neutral}/{_graph_hash(mol, labels):016x}"


def _open_rings(mol: Chem.RWMol, hydrogens: list[int]) -> None:
    """All at once, so that the order of the atoms makes no difference."""
    closures = {
        match[:2]
        for pattern in _RING_CLOSURES
        for match in mol.GetSubstructMatches(pattern, _EVERY_MATCH)
    }
    for ends in closures:
        mol.RemoveBond(*ends)
        for index in ends:
            atom = mol.GetAtomWithIdx(index)
            atom.SetNoImplicit(True)
            atom.SetNumExplicitHs(hydrogens[index])
    if closures:
        mol.UpdatePropertyCache(strict=False)


def _graph_hash(mol: Chem.Mol, labels: list[int]) -> int:
    """Weisfeiler-Lehman refinement, in which each atom sees every other at its distance.

    Weights store these hashes, and a canonical SMILES may change with RDKit's version.
    """
    distances = np.minimum(Chem.GetDistanceMatrix(mol, force=True), _FARTHEST)
    weights = _WEIGHT_BY_DISTANCE[distances.astype(np.intp)]
    colours = np.array(labels, np.uint64)
    for _ in range(3):
        colours = weights @ _scrambled(colours)
    return int(_scrambled(colours).sum())


def _scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    numbers = numbers * _ODD
    scrambled: NDArray[np.uint64] = (numbers ^ (numbers >> _HALF)) * _ODD
    return scrambled
