"""Extended three-dimensional fingerprints (Axen et al. 2017), by the authors' package."""

import numpy as np
from e3fp.fingerprint.fprinter import BOND_TYPES, Fingerprinter
from rdkit import Chem

from bench.errors import InputError
from bench.features import Array

from .spatial import Geometry, SpatialFeaturizer


class E3FP(SpatialFeaturizer):
    kind = "fingerprint"

    def __init__(self, geometry: Geometry, level: int = 5, bits: int = 2048) -> None:
        if level < 0 or bits < 1 or bits.bit_count() != 1:
            raise InputError("E3FP needs a level of 0 or more, and bits that are a power of two.")
        super().__init__(geometry)
        self.level = level
        self.bits = bits

    @property
    def columns(self) -> list[str]:
        return [str(bit) for bit in range(self.bits)]

    def describe(self, placed: Chem.Mol) -> Array:
        if not placed.GetNumHeavyAtoms():
            raise ValueError("E3FP needs a heavy atom")
        if any(bond.GetBondType() not in BOND_TYPES for bond in placed.GetBonds()):
            raise ValueError("E3FP knows only single, double, triple and aromatic bonds")
        # By default it would leave out the ions of a salt.
        fingerprinter = Fingerprinter(self.bits, self.level, exclude_floating=False)
        fingerprinter.run(0, placed)
        row = np.zeros(self.bits, np.uint8)
        row[fingerprinter.get_fingerprint_at_level().indices] = 1
        return row
