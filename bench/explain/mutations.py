"""Neighbours of a molecule, by up to three changes to its SELFIES (Nigam et al.'s STONED)."""

import random

import pandas as pd
import selfies
from rdkit import Chem

from bench.chem.parse import parse_smiles
from bench.chem.similarity import packed_fingerprints, tanimoto

MOST_MUTATIONS = 3
_ALPHABET = [
    *("[C]", "[C]", "[C]", "[=C]", "[#C]", "[N]", "[N]", "[=N]", "[#N]", "[O]", "[O]", "[=O]"),
    *("[S]", "[F]", "[Cl]", "[Br]", "[Branch1]", "[=Branch1]", "[Ring1]"),
]
# Valid to SELFIES, and nothing that a chemist would expect to keep in a bottle.
_UNSTABLE = [
    Chem.MolFromSmarts(smarts)
    for smarts in (
        "[N,O,S,P,n][F,Cl,Br,I]",
        "[OX2][OX2,SX2]",
        "[#6]=[#6,#16]=[#6,#7,#8,#16]",
        "[SX3,SX4,SX5,SX6;!H0]",
        "[r3,r4,r5,r6,r7]#*",
        "[r3,r4]=[r3,r4]",
        "[CX4]([OH,NH2])[OH,NH2,F,Cl,Br]",
        "[#6]#[#6][N,O]",
    )
]
_TRIES_FOR_EACH = 10
_SPELLINGS = 20
_MADE_FOR_EACH_KEPT = 3


def _unstable_groups(mol: Chem.Mol) -> list[int]:
    return [len(mol.GetSubstructMatches(pattern)) for pattern in _UNSTABLE]


def _mutated(symbols: list[str], count: int, rng: random.Random) -> str:
    symbols = list(symbols)
    for _ in range(count):
        place = rng.randrange(len(symbols) + 1)
        removed, added = rng.choice([(0, 1), (1, 1), (1, 0)])  # insert, replace or delete
        symbols[place : place + removed] = rng.choices(_ALPHABET, k=added)
    return "".join(symbols)


def mutants(smiles: str, count: int, seed: int) -> dict[str, int]:
    """Up to `count` other molecules, each with the number of mutations that made it.

    Empty for a molecule that SELFIES cannot write.
    """
    mol, rng = parse_smiles(smiles), random.Random(f"{seed} {smiles}")
    # What a mutation can reach depends on the order of the atoms, so several orders are tried.
    orders = Chem.MolToRandomSmilesVect(mol, _SPELLINGS, randomSeed=rng.randrange(1, 2**31))
    try:
        spellings = [list(selfies.split_selfies(selfies.encoder(text))) for text in orders]
    except selfies.EncoderError:
        return {}
    unstable, parts = _unstable_groups(mol), len(Chem.GetMolFrags(mol))
    seen = {Chem.MolToSmiles(mol, isomericSmiles=False)}
    found: dict[str, int] = {}
    for _ in range(_TRIES_FOR_EACH * count):
        if len(found) == count:
            break
        mutations = rng.randint(1, MOST_MUTATIONS)
        try:
            mutant = parse_smiles(selfies.decoder(_mutated(rng.choice(spellings), mutations, rng)))
        except (selfies.DecoderError, ValueError):
            continue
        flat = Chem.MolToSmiles(mutant, isomericSmiles=False)
        # A mutation early in the string can cut the rest off, and leave no neighbour at all.
        if flat in seen or mutant.GetNumAtoms() < 0.7 * mol.GetNumAtoms():
            continue
        seen.add(flat)
        stable = all(
            new <= old for new, old in zip(_unstable_groups(mutant), unstable, strict=True)
        )
        if stable and len(Chem.GetMolFrags(mutant)) == parts:
            found[Chem.MolToSmiles(mutant)] = mutations
    return found


def close_mutants(smiles: str, count: int, seed: int) -> pd.DataFrame:
    """`smiles`, `mutations` and `similarity` of the `count` most similar among more mutants.

    Most mutations inside a ring tear it open, and say little about the molecule.
    """
    found = mutants(smiles, _MADE_FOR_EACH_KEPT * count, seed)
    table = pd.Series(found, dtype=int).rename_axis("smiles").reset_index(name="mutations")
    table["similarity"] = tanimoto(packed_fingerprints([smiles]), packed_fingerprints(found))[0]
    return table.nlargest(count, "similarity")
