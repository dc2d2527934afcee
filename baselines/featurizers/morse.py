"""3D-MoRSE descriptors, as RDKit computes them."""

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from .spatial import SpatialFeaturizer

# Unweighted, mass, volume, electronegativity, polarizability, ionization and intrinsic state.
_WEIGHTS = "umvepis"
_SIGNALS = 32
_LAST_TABULATED_ELEMENT = 110  # RDKit reads past the end of its tables for a heavier one


class Morse(SpatialFeaturizer):
    @property
    def columns(self) -> list[str]:
        return [f"Mor{signal + 1:02}{weight}" for weight in _WEIGHTS for signal in range(_SIGNALS)]

    def describe(self, placed: Chem.Mol) -> list[float]:
        if any(atom.GetAtomicNum() > _LAST_TABULATED_ELEMENT for atom in placed.GetAtoms()):
            raise ValueError("MoRSE has no weights for one of the elements")
        return list(rdMolDescriptors.CalcMORSE(placed))
