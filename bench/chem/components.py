"""Which components of a salt, a solvate or a co-crystal may be the compound that was meant."""

from functools import cache

from rdkit import Chem, rdBase
from rdkit.Chem.MolStandardize import rdMolStandardize

from bench.chem import salts
from bench.chem.salts import Rank
from bench.chem.skeleton import skeleton_key

_METAL = "!#1;!#5;!#6;!#7;!#8;!#9;!#14;!#15;!#16;!#17;!#33;!#34;!#35;!#52;!#53"
_BOUND_METAL = Chem.MolFromSmarts(f"[{_METAL};!D0]")
_DISCONNECTOR = rdMolStandardize.MetalDisconnector()
# RDKit's own rule leaves tin, mercury and lead bound to halogens and sulfur.
_DISCONNECTOR.SetMetalNof(
    Chem.MolFromSmarts(f"[{_METAL}]~[#7,#8,#9,#15,#16,#17,#34,#35,#53,$(C#N),$([#6][Li,Na,K,Mg])]")
)
_CARBON, _NITROGEN, _ACID, _NOT_PLAIN, _NOT_IN_SOLVENTS = map(
    Chem.MolFromSmarts,
    (
        "[#6]",
        "[#7;!$([N+](=O)[O-])]",
        "[OX2H,OX1-][C,S,P]=O",
        "[!$([CX4,NX3,NX4,OX2,OX1-,#1])]",  # in more than an alkylamine or an alkanolamine
        f"[$([{_METAL}]),$([#7;!$(NC=O);!$(N#C);!$([N+](=O)[O-])])]",
    ),
)
_LARGEST_SOLVENT = 8  # heavy atoms


def parents(mol: Chem.Mol) -> dict[str, Chem.Mol]:
    """The distinct components, by their keys, without those that are surely not the compound.

    Counter-ions are not known by their size, as a tosylate outweighs many a base.
    """
    parts = _components(mol)
    if len(parts) == 1:
        return parts
    tiers = {key: _tier(_rank(key, part)) for key, part in parts.items()}
    return {key: part for key, part in parts.items() if tiers[key] == max(tiers.values())}


def leak_keys(mol: Chem.Mol) -> tuple[str, ...]:
    """The loose key, which is that of the likeliest components; then each other candidate's."""
    parts = _components(mol)
    if len(parts) == 1:
        return tuple(parts)
    ranks = {key: _rank(key, part) for key, part in parts.items()}
    highest = max(ranks.values(), default=Rank.WATER)
    loose = " ".join(sorted(key for key, rank in ranks.items() if rank == highest))
    # Beside what looks like a counter-ion itself, a listed one may be the compound after all.
    least = Rank.SMALL_NEUTRAL if highest == Rank.COMPOUND else Rank.COMMON_ACID
    return loose, *sorted(key for key, rank in ranks.items() if rank >= least and key != loose)


def is_solvent(component: Chem.Mol) -> bool:
    """Water, or a listed solvent, in its neutral form: hydroxide and ethoxide are counter-ions."""
    if component.GetNumHeavyAtoms() > _LARGEST_SOLVENT:
        return False
    rank = _listed_ranks().get(skeleton_key(component))
    return rank in (Rank.WATER, Rank.SOLVENT) and not Chem.GetFormalCharge(component)


def _components(mol: Chem.Mol) -> dict[str, Chem.Mol]:
    if mol.HasSubstructMatch(_BOUND_METAL):
        with rdBase.BlockLogs():
            mol = _DISCONNECTOR.Disconnect(mol)
    elif len(Chem.GetMolFrags(mol)) == 1:
        return {skeleton_key(mol): mol}
    parts = Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False)
    for part in parts:
        part.UpdatePropertyCache(strict=False)
        Chem.GetSymmSSSR(part)
    return {skeleton_key(part): part for part in parts}


@cache
def _listed_ranks() -> dict[str, Rank]:
    return {
        skeleton_key(Chem.MolFromSmiles(smiles)): rank
        for rank, named in salts.RANKED_SMILES.items()
        for smiles in named.values()
    }


def _rank(key: str, component: Chem.Mol) -> Rank:
    has = component.HasSubstructMatch
    if key in _listed_ranks():
        return _listed_ranks()[key]
    if not has(_CARBON):
        return Rank.INORGANIC if component.GetNumHeavyAtoms() else Rank.WATER
    if has(_ACID) and not has(_NITROGEN):
        return Rank.PLAIN_ACID
    if has(_NITROGEN) and not has(_NOT_PLAIN):
        return Rank.PLAIN_AMINE
    if component.GetNumHeavyAtoms() <= _LARGEST_SOLVENT and not has(_NOT_IN_SOLVENTS):
        return Rank.SMALL_NEUTRAL
    return Rank.COMPOUND


def _tier(rank: Rank) -> Rank:
    """Among listed salt formers, and among unlisted components, the order is only a guess."""
    return next((tier for tier in (Rank.SMALL_NEUTRAL, Rank.COMMON_ACID) if rank >= tier), rank)
