"""RDKit's 2D descriptors."""

import math
from collections.abc import Callable, Iterator

from rdkit import Chem
from rdkit.Chem import Descriptors, rdPartialCharges

from bench.errors import unknown_name

from . import rdkit_columns
from .canonical import canonical
from .rdkit_families import families
from .skeleton import Skeleton, Values
from .stepwise import Stepwise

_SELECTIONS = {"all": rdkit_columns.ALL, "molan": rdkit_columns.MOLAN}
_FUNCTIONS: dict[str, Callable[[Chem.Mol], float]] = {
    **dict(Descriptors.descList),
    # Ipc grows exponentially with size: it swamps any scaler, and overflows float32 on long chains.
    "LogIpc": lambda mol: math.log1p(Descriptors.Ipc(mol)),
}
_CHARGE_NAMES = [name for name in _FUNCTIONS if "PEOE" in name or "PartialCharge" in name]


def _meaningless(skeleton: Skeleton, known: Values) -> list[str]:
    """The descriptors that RDKit would give a finite but false value."""
    names = [] if skeleton.connected else ["BalabanJ"]  # RDKit puts 1e8 bonds between two ions
    if "PEOE_VSA1" in known:
        return names
    rdPartialCharges.ComputeGasteigerCharges(skeleton.mol)
    charges = (atom.GetDoubleProp("_GasteigerCharge") for atom in skeleton.atoms)
    return names if all(map(math.isfinite, charges)) else names + _CHARGE_NAMES


def _value(name: str, mol: Chem.Mol) -> float:
    try:
        return _FUNCTIONS[name](mol)
    except (ValueError, RuntimeError):  # an element without parameters
        return math.nan


class RDKitDescriptors(Stepwise):
    """`selection` names a frozen list: `all`, or `molan` for that paper's."""

    def __init__(self, selection: str = "all") -> None:
        if selection not in _SELECTIONS:
            raise unknown_name("selection of RDKit descriptors", selection, _SELECTIONS)
        self._columns = tuple(_SELECTIONS[selection].split())

    @property
    def columns(self) -> tuple[str, ...]:
        return self._columns

    def steps(self, mol: Chem.Mol, known: Values) -> Iterator[Values]:
        mol = canonical(mol)
        yield {}
        skeleton = Skeleton(mol)
        yield {}
        yield from families(skeleton, known)
        yield dict.fromkeys(_meaningless(skeleton, known), math.nan)
        yield {name: _value(name, mol) for name in self._columns if name not in known}
