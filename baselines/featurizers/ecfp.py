"""Extended-connectivity (Morgan) fingerprints."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from rdkit import Chem
from rdkit.Chem import rdFingerprintGenerator

from bench.contracts import Featurizer
from bench.errors import InputError


class ECFP(Featurizer):
    """Which atom environments occur, or with `counts` how often, folded into `bits` columns."""

    kind = "fingerprint"

    def __init__(self, radius: int = 2, bits: int = 2048, counts: bool = False) -> None:
        if radius < 0 or bits < 1:
            raise InputError("A fingerprint needs a radius of 0 or more, and at least one bit.")
        self.radius = radius
        self.bits = bits
        self.counts = counts

    @property
    def columns(self) -> list[str]:
        return [str(bit) for bit in range(self.bits)]

    def featurize(self, mol: Chem.Mol) -> NDArray[Any]:
        morgan = rdFingerprintGenerator.GetMorganGenerator(radius=self.radius, fpSize=self.bits)
        if not self.counts:
            return np.asarray(morgan.GetFingerprintAsNumPy(mol), dtype=np.uint8)
        # One byte would wrap on a chain of 256 carbons.
        counts = np.minimum(morgan.GetCountFingerprintAsNumPy(mol), np.iinfo(np.uint16).max)
        return np.asarray(counts, dtype=np.uint16)
