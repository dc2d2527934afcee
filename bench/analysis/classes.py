"""One chemical class for each molecule, by substructure rules.

This is not ClassyFire, which is a web service with thousands of categories. The rules borrow the
names of its commonest classes, and like it let a ring system outrank a functional group.
"""

import pandas as pd
from rdkit import Chem

from bench.chem.parse import parse_smiles

_ACYL = "[CX3](=O)[OX2,OX1-,NX3]"
# The first rule that matches decides.
RULES = {
    "Steroids and steroid derivatives": (
        "[#6]1~[#6]~[#6]~[#6]2~[#6](~[#6]1)~[#6]~[#6]~[#6]1~[#6]2~[#6]~[#6]~[#6]2~[#6]~[#6]~[#6]~[#6]12"
    ),
    "Quinolines and isoquinolines": "[$(n1cccc2ccccc12),$(n1ccc2ccccc2c1)]",
    "Indoles and derivatives": "[#7]1~[#6]~[#6]~c2ccccc12",
    "Other fused heterocycles": "[!#6;R;$([x3,x4]),$(*@[x3,x4]),$(*@*@[x3,x4])]",
    "Naphthalenes and larger arenes": "c1ccc2ccccc2c1",
    "Azoles": "[n;r5;$(n:[n,o,s]),$(n:c:[n,o,s])]",
    "Diazines and triazines": "[n;r6;$(n:n),$(n:c:n),$(n:c:c:n)]",
    "Pyridines and derivatives": "n1ccccc1",
    "Benzene and substituted derivatives": "c1ccccc1",
    "Other heterocycles": "[!#6;R]",
    "Allyl-type 1,3-dipolar organic compounds": "[#6][N+](=[O,N,C])[O-]",
    "Fatty Acyls": f"[$({_ACYL});$(C[C;!R]~[C;!R]~[C;!R]);!$(C[CX4]N)]",
    "Carboxylic acids and derivatives": _ACYL,
    "Organic phosphorus and sulfur compounds": "[#15,#16]",
    "Organonitrogen compounds": "[#6]~[#7]",
    "Organooxygen compounds": "[#6]~[#8]",
    "Organohalogen compounds": "[#6][F,Cl,Br,I]",
    "Other compounds": "[!#6;!#1]",
    "Unsaturated hydrocarbons": "[#6]!-[#6]",
    "Saturated hydrocarbons": "[#6]",
}
_CARBON = Chem.MolFromSmarts("[#6]")
_PATTERNS = {name: Chem.MolFromSmarts(smarts) for name, smarts in RULES.items()}


def chemical_class(mol: Chem.Mol) -> str:
    if not mol.HasSubstructMatch(_CARBON):
        return "Inorganic compounds"
    return next(name for name, pattern in _PATTERNS.items() if mol.HasSubstructMatch(pattern))


def classify(rows: pd.DataFrame) -> pd.Series:
    return rows["smiles"].map(lambda smiles: chemical_class(parse_smiles(smiles)))
