"""RDKit's 2D descriptors."""

import math
from collections.abc import Callable

from rdkit import Chem, rdBase
from rdkit.Chem import Descriptors, rdPartialCharges

from bench.contracts import Featurizer
from bench.errors import unknown_name

from . import rdkit_columns
from .canonical import canonical

_SELECTIONS = {"all": rdkit_columns.ALL, "molan": rdkit_columns.MOLAN}
_FUNCTIONS: dict[str, Callable[[Chem.Mol], float]] = {
    **dict(Descriptors.descList),
    # Ipc grows exponentially with size: it swamps any scaler, and overflows float32 on long chains.
    "LogIpc": lambda mol: math.log1p(Descriptors.Ipc(mol)),
}


def _meaningless(mol: Chem.Mol) -> tuple[str, ...]:
    """How the names begin of the descriptors that RDKit would give a finite but false value."""
    names: list[str] = []
    if len(Chem.GetMolFrags(mol)) > 1:  # RDKit puts 1e8 bonds between the ions of a salt
        names.append("BalabanJ")
    rdPartialCharges.ComputeGasteigerCharges(mol)
    if not all(math.isfinite(atom.GetDoubleProp("_GasteigerCharge")) for atom in mol.GetAtoms()):
        names += ["PEOE_VSA", "MaxPartial", "MinPartial", "MaxAbsPartial", "MinAbsPartial"]
    return tuple(names)


def _value(name: str, mol: Chem.Mol) -> float:
    try:
        return _FUNCTIONS[name](mol)
    except (ValueError, RuntimeError):  # an element without parameters
        return math.nan


class RDKitDescriptors(Featurizer):
    """`selection` names a frozen list: `all`, or `molan` for that paper's."""

    def __init__(self, selection: str = "all") -> None:
        if selection not in _SELECTIONS:
            raise unknown_name("selection of RDKit descriptors", selection, _SELECTIONS)
        self._columns = tuple(_SELECTIONS[selection].split())

    @property
    def columns(self) -> tuple[str, ...]:
        return self._columns

    def featurize(self, mol: Chem.Mol) -> list[float]:
        mol = canonical(mol)
        with rdBase.BlockLogs():
            skipped = _meaningless(mol)
            return [math.nan if n.startswith(skipped) else _value(n, mol) for n in self._columns]
