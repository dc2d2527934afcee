"""Whether a molecule ionises between pH 3 and 13, judged by its groups and not by a pKa model."""

from rdkit import Chem

_PLAIN_NITROGEN = "NX3;+0;!$(N*=[O,S,N]);!$(N[O,N,S,P]);!$(NC#N)"
GROUPS = {
    "oxoacid or enol": "[OX2H,SX2H][$([C,S,P]=[O,S]),$(C=C)]",
    "phenol": "[OX2H]c",
    "thiol": "[SX2H]",
    "hydroxamic acid": "[OX2H]NC=O",
    "sulfonamide": "[NX3;!H0]S(=O)=O",
    "imide": "[#7;H1](~[#6]=[O,S])~[#6]=[O,S]",
    "azole NH": "[$([nH]:n),$([nH]:c:n)]",
    "amine": f"[{_PLAIN_NITROGEN};!$(Na);!$(NC=C)]",
    # Anilines are too weak with an ortho halogen, or an ortho or para electron acceptor.
    "aniline": (
        f"[{_PLAIN_NITROGEN};!$(N(a)a);$(Nc1ccccc1);"
        "!$(Ncc[$([N+]=O),$([C,S]=O),$(C#N),Cl,Br,I]);!$(Ncccc[$([N+]=O),$([C,S]=O),$(C#N)])]"
    ),
    "amidine or guanidine": "[NX2;!$(N[O,N,S]);!$(NC=O);!$(NC#N)]=C[NX3;!$(NC=O)]",
    "pyridine": "[nX2;!$(nc[F,Cl,Br,I])]1ccccc1",
    "imidazole": "[nX2]1c[nX3]cc1",
}
_PATTERNS = [Chem.MolFromSmarts(pattern) for pattern in GROUPS.values()]


def is_ionisable(mol: Chem.Mol) -> bool:
    return any(mol.HasSubstructMatch(pattern) for pattern in _PATTERNS)
