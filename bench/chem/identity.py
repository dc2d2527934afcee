"""When two structures are one compound: strictly, to merge replicates; loosely, to find leaks.

A structure's leak keys are its loose key and, for a salt or co-crystal, the key of each other
component that may be the compound. Two structures are one compound if the loose key of either is
among the leak keys of the other. So two salts that share only a counter-ion stay apart.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import Any

import pandas as pd
from rdkit import Chem, rdBase

from bench.chem.components import leak_keys
from bench.chem.parse import parse_smiles, smiles_of
from bench.runtime import workers
from bench.runtime.cache import cache_dir, digest
from bench.runtime.provenance import fingerprint
from bench.runtime.shelf import Shelf

KEY_VERSION = 2  # stored beside hashed keys, which mean nothing under another version
LeakKeys = tuple[str, ...]

WORTH_WORKERS = 5_000  # molecules
_WORTH_STORING = 500  # molecules
_known: dict[str, LeakKeys] = {}
_COORDINATION_CENTRE = Chem.MolFromSmarts("[!#6;!#7;D{3-}]")
_BEYOND_INCHI = {
    Chem.ChiralType.CHI_SQUAREPLANAR,
    Chem.ChiralType.CHI_TRIGONALBIPYRAMIDAL,
    Chem.ChiralType.CHI_OCTAHEDRAL,
}


def strict_key(mol: Chem.Mol) -> str:
    """Tells stereoisomers and salts apart: the InChIKey, or canonical SMILES where that fails."""
    with rdBase.BlockLogs():
        if not _has_stereo_beyond_inchi(mol) and (key := Chem.MolToInchiKey(mol)):
            return str(key)
    return smiles_of(mol)


def _has_stereo_beyond_inchi(mol: Chem.Mol) -> bool:
    """A racemate or an unknown enantiomer (an AND or OR group), or cis and trans at a metal."""
    absolute = Chem.StereoGroupType.STEREO_ABSOLUTE
    return any(group.GetGroupType() != absolute for group in mol.GetStereoGroups()) or any(
        mol.GetAtomWithIdx(index).GetChiralTag() in _BEYOND_INCHI
        for (index,) in mol.GetSubstructMatches(_COORDINATION_CENTRE)
    )


def loose_key(mol: Chem.Mol) -> str:
    """Equal for the stereoisomers, tautomers, charge states, salts and solvates of a compound."""
    return leak_keys(mol)[0]


def formula_of(key: str) -> str:
    """The part of a loose key that isomers share."""
    return " ".join(part.partition("/")[0] for part in key.split())


def loose_keys(smiles: Iterable[str]) -> pd.Series:
    """The loose key of each SMILES, cached, with the index of `smiles` if that is a Series.

    Text that is no structure gets a key that only the same text shares.
    """
    return _like(smiles, [keys[0] for keys in _leak_keys_of(smiles)], str)


def same_compounds(first: Iterable[str], second: Iterable[str]) -> list[tuple[int, int]]:
    """Every pair of a position in `first` and one in `second` whose SMILES are one compound."""
    by_loose_key, by_any_key = defaultdict(list), defaultdict(list)
    for position, keys in enumerate(_leak_keys_of(second)):
        by_loose_key[keys[0]].append(position)
        for key in keys:
            by_any_key[key].append(position)
    return [
        (i, j)
        for i, (loose, *others) in enumerate(_leak_keys_of(first))
        for j in sorted(set(by_any_key[loose]).union(*(by_loose_key[key] for key in others)))
    ]


def compound_groups(smiles: Iterable[str]) -> pd.Series:
    """A label for each SMILES that all forms of one compound share: what a split must not part.

    It is the least loose key of the group, so labels of two calls cannot be compared.
    """
    found = _leak_keys_of(smiles)
    leader = {keys[0]: keys[0] for keys in found}

    def leader_of(key: str) -> str:
        while leader[key] != key:
            key = leader[key]
        return key

    for loose, *others in found:
        for other in filter(leader.__contains__, others):
            least, greater = sorted((leader_of(loose), leader_of(other)))
            leader[greater] = least
    return _like(smiles, [leader_of(keys[0]) for keys in found], str)


def hashed_keys(smiles: Iterable[str]) -> pd.Series:
    """Short hashes of the loose keys, for saying which compounds were seen without naming them."""
    return loose_keys(smiles).map(_hashed)


def is_seen(smiles: Iterable[str], hashes: Collection[str]) -> pd.Series:
    """Whether each SMILES is a form of a compound that a set of `hashed_keys` stands for."""
    seen = [any(_hashed(key) in hashes for key in keys) for keys in _leak_keys_of(smiles)]
    return _like(smiles, seen, bool)


def remember_keys(found: Mapping[str, LeakKeys]) -> None:
    """Take `leak_keys(mol)` by SMILES from code that has the molecules, so none is parsed again."""
    new = {text: keys for text, keys in found.items() if text not in _known}
    _known.update(new)
    if len(new) >= _WORTH_STORING:
        _shelf().add(new)


def _hashed(key: str) -> str:
    return digest(key)[:16]


def _like(smiles: Iterable[str], values: list[Any], dtype: type) -> pd.Series:
    return pd.Series(values, smiles.index if isinstance(smiles, pd.Series) else None, dtype=dtype)


def _leak_keys_of(smiles: Iterable[str]) -> list[LeakKeys]:
    texts = smiles.tolist() if isinstance(smiles, pd.Series) else list(smiles)
    missing = set(texts).difference(_known)
    if len(missing) >= _WORTH_STORING:
        _known.update(_shelf().read(missing))
    new = list(missing.difference(_known))
    found = workers.each(_keys_of_text, new, WORTH_WORKERS)
    remember_keys(dict(zip(new, found, strict=True)))
    return [_known[text] for text in texts]


def _keys_of_text(text: str) -> LeakKeys:
    try:
        return leak_keys(parse_smiles(text))
    except ValueError:
        return (f"unreadable-{digest(text)}",)


def _shelf() -> Shelf:
    return Shelf(cache_dir() / "identity" / _code_key())


@cache
def _code_key() -> str:
    return fingerprint("bench.chem.components", "bench.chem.parse", "bench.runtime.shelf").key
