"""When two structures are one compound: strictly, to merge replicates; loosely, to find leaks.

The loose key is a skeleton without bond orders, charges, isotopes or stereochemistry. Hydrogens
that a tautomer or a change of pH can move are only counted; the others stay on their carbons, so
1-hexene is not 2-hexene. Nothing is enumerated, so nothing can time out. Keys may change with
RDKit's version: compare them, and do not store them.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdMolDescriptors
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.chem import salts
from bench.chem.parse import parse_smiles
from bench.runtime.cache import digest, remember
from bench.runtime.provenance import fingerprint

_ALL_MATCHES = 100_000
_WORTH_STORING = 500  # molecules
_CARBON = Chem.MolFromSmarts("[#6]")
_METAL = Chem.MolFromSmarts("[!#1;!#5;!#6;!#7;!#8;!#9;!#14;!#15;!#16;!#17;!#35;!#53;!D0]")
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
_ETHANE = Chem.MolFromSmiles("CC")
_SINGLE_BOND = _ETHANE.GetBondWithIdx(0)


def strict_key(mol: Chem.Mol) -> str:
    """The InChIKey, which tells stereoisomers and salts apart; without one, canonical SMILES."""
    with rdBase.BlockLogs():
        return str(Chem.MolToInchiKey(mol) or Chem.MolToSmiles(mol))


def loose_key(mol: Chem.Mol) -> str:
    """Equal for the stereoisomers, tautomers, charge states, salts and solvates of a compound."""
    return " ".join(sorted(parents(mol)))


def formula_of(key: str) -> str:
    """The part of a loose key that isomers share."""
    return " ".join(part.partition("/")[0] for part in key.split())


def parents(mol: Chem.Mol) -> dict[str, Chem.Mol]:
    """The distinct components that are not counter-ions or solvents, by their loose keys.

    Counter-ions are known from a list and not by size, as a tosylate outweighs many a base.
    """
    if mol.HasSubstructMatch(_METAL):
        with rdBase.BlockLogs():
            mol = rdMolStandardize.MetalDisconnector().Disconnect(mol)
    if len(Chem.GetMolFrags(mol)) == 1:
        return {_component_key(mol): mol}
    parts = {
        _component_key(part): part
        for part in Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False)
    }
    ranks = {key: _rank(key, part) for key, part in parts.items()}
    highest = max(ranks.values(), default=0)
    return {key: part for key, part in parts.items() if ranks[key] == highest}


def is_solvent(component: Chem.Mol) -> bool:
    """Water, or a listed solvent, in its neutral form: hydroxide and ethoxide are counter-ions."""
    rank = _listed_ranks().get(_component_key(component))
    return rank in (salts.WATER, salts.SOLVENT) and not Chem.GetFormalCharge(component)


def loose_keys(smiles: Iterable[str]) -> pd.Series:
    """The loose key of each SMILES, cached, with the index of `smiles` if that is a Series.

    Text that is no structure gets a key that only the same text shares.
    """
    texts = list(smiles)

    def compute() -> list[str]:
        return [_key_of_text(text) for text in texts]

    if len(texts) < _WORTH_STORING:
        keys = compute()
    else:
        keys = remember(f"identity/{digest(fingerprint(__name__).key, texts)}", compute)
    return pd.Series(keys, smiles.index if isinstance(smiles, pd.Series) else None, dtype=str)


def hashed_keys(smiles: Iterable[str]) -> pd.Series:
    """Short hashes of the loose keys, for saying which compounds were seen without naming them."""
    return loose_keys(smiles).map(lambda key: digest(key)[:16])


@lru_cache(maxsize=200_000)  # sets that are nested, or split anew, share molecules
def _key_of_text(text: str) -> str:
    try:
        return loose_key(parse_smiles(text))
    except ValueError:
        return f"unreadable-{digest(text)}"


@cache
def _listed_ranks() -> dict[str, int]:
    return {
        _component_key(Chem.MolFromSmiles(smiles)): rank
        for rank, named in salts.RANKED_SMILES.items()
        for smiles in named.values()
    }


def _rank(key: str, component: Chem.Mol) -> int:
    unlisted = salts.COMPOUND if component.HasSubstructMatch(_CARBON) else salts.INORGANIC
    return _listed_ranks().get(key, unlisted)


def _component_key(mol: Chem.Mol) -> str:
    if mol.GetNumAtoms() > mol.GetNumHeavyAtoms() > 0:
        mol = Chem.RemoveAllHs(mol, sanitize=False)
    skeleton = Chem.RWMol(mol)
    skeleton.UpdatePropertyCache(strict=False)
    mobile = {
        match[-1]
        for pattern in _MOBILE_CARBONS
        for match in skeleton.GetSubstructMatches(pattern, uniquify=False, maxMatches=_ALL_MATCHES)
    }
    hydrogens = -Chem.GetFormalCharge(mol)  # as in the neutral form
    for index in range(skeleton.GetNumAtoms()):
        atom = skeleton.GetAtomWithIdx(index)
        element, count = atom.GetAtomicNum(), atom.GetTotalNumHs()
        hydrogens += count
        bare = _bare_atom(element, count if element == 6 and index not in mobile else 0)
        skeleton.ReplaceAtom(index, bare)
    for index in range(skeleton.GetNumBonds()):
        skeleton.ReplaceBond(index, _SINGLE_BOND)
    skeleton.UpdatePropertyCache(strict=False)
    heavy_atoms = rdMolDescriptors.CalcMolFormula(skeleton)
    return f"{heavy_atoms}:H{hydrogens}/{Chem.MolToSmiles(skeleton)}"


@cache
def _bare_atom(element: int, label: int) -> Chem.Atom:
    atom = Chem.Atom(element)
    atom.SetIsotope(label)
    atom.SetNoImplicit(True)
    return atom
