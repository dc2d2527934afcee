"""Acidic and basic groups, each with a textbook pKa for its class. This is no pKa model."""

from rdkit import Chem

from bench.contracts import Featurizer

_AMINE = "NX3;+0;!$(N*=[O,S,N]);!$(N[O,N,S,P]);!$(NC#N);!$(NC=C)"
# Each pattern is one atom, so that a group counts once.
_ACIDS = {
    "sulfur_or_phosphorus_acid": ("[$([OH,O-][S,P]=O)]", 1.0),
    "carboxylic_acid": ("[$([OH,O-]C=O)]", 4.0),
    "tetrazole": ("[$([nH]1nnnc1),$([nH]1nncn1)]", 4.5),
    "enol": ("[$([OH][#6]=,:[#6][#6]=O);!$(Oc1ccccc1)]", 5.0),
    "acyl_sulfonamide": ("[$([NH](C=O)S(=O)=O)]", 5.0),
    "aryl_sulfonamide": ("[$([NH](a)S(=O)=O)]", 7.0),
    "imide": ("[$([#7H](~[#6]=[O,S])~[#6]=[O,S])]", 8.5),
    "thiol": ("[SX2H]", 9.0),
    "phenol": ("[$([OH]c)]", 9.5),
    "sulfonamide": ("[$([NX3;!H0]S(=O)=O);!$(Na);!$(NC=O)]", 10.0),
}
_BASES = {
    "amidine": ("[$([NX2]=C[NX3;!$(NC=O)]);!$(N[O,N,S]);!$(NC=O);!$(NC#N)]", 11.5),
    "primary_amine": (f"[{_AMINE};H2;!$(Na)]", 9.5),
    "secondary_amine": (f"[{_AMINE};H1;!$(Na)]", 9.5),
    "tertiary_amine": (f"[{_AMINE};H0;!$(Na)]", 8.5),
    "imidazole": ("[$([nX2]1c[nX3]cc1)]", 6.5),
    "pyridine": ("[$([nX2]1ccccc1)]", 5.0),
    "aniline": (f"[{_AMINE};$(Na)]", 4.0),
}
_PATTERNS = {name: Chem.MolFromSmarts(smarts) for name, (smarts, _) in (_ACIDS | _BASES).items()}


class AcidBase(Featurizer):
    """Counts of each group, the strongest acid's and base's pKa, and the charges at pH 7."""

    @property
    def columns(self) -> list[str]:
        return [*_PATTERNS, "acid_pka", "base_pka", "anions", "cations", "zwitterion"]

    def featurize(self, mol: Chem.Mol) -> list[float]:
        counts = {name: len(mol.GetSubstructMatches(group)) for name, group in _PATTERNS.items()}
        acids = [pka for name, (_, pka) in _ACIDS.items() for _ in range(counts[name])]
        bases = [pka for name, (_, pka) in _BASES.items() for _ in range(counts[name])]
        anions, cations = sum(pka < 7 for pka in acids), sum(pka > 7 for pka in bases)
        strongest = min(acids, default=14.0), max(bases, default=0.0)
        return [*counts.values(), *strongest, anions, cations, min(anions, cations)]
