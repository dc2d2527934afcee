"""Quantum-chemical properties of any molecule, by GFN2-xTB single points in gas and in water."""

import numpy as np
from rdkit import Chem
from rdkit.Chem import Descriptors

from bench.errors import MissingExtra

from .spatial import BOHR, SpatialFeaturizer

try:
    from tblite.exceptions import TBLiteRuntimeError
    from tblite.interface import Calculator
except ImportError as error:
    raise MissingExtra("xtb", "xtb") from error

_EV, _KCAL_PER_MOL, _DEBYE = 27.211386, 627.50947, 2.5417465  # in one atomic unit
_COLUMNS = (
    *("total_energy", "homo", "lumo", "gap", "dipole", "quadrupole", "solvation_energy"),
    *("min_charge", "max_charge"),
)


class XTB(SpatialFeaturizer):
    @property
    def columns(self) -> tuple[str, ...]:
        return _COLUMNS

    def describe(self, placed: Chem.Mol) -> list[float]:
        numbers = np.array([atom.GetAtomicNum() for atom in placed.GetAtoms()])
        positions = placed.GetConformer().GetPositions() / BOHR
        positions -= np.average(positions, axis=0, weights=numbers)  # moments depend on the origin
        charge = Chem.GetFormalCharge(placed)
        unpaired = Descriptors.NumRadicalElectrons(placed) % 2
        try:
            calculator = Calculator("GFN2-xTB", numbers, positions, charge, unpaired)
            calculator.set("verbosity", 0)
            gas = calculator.singlepoint()
            calculator.add("alpb-solvation", "water")
            water = calculator.singlepoint(gas, copy=True)
        except TBLiteRuntimeError as error:
            raise ValueError(f"xTB failed: {error}") from error
        orbitals = gas.get("orbital-energies") * _EV
        occupations = np.reshape(gas.get("orbital-occupations"), (-1, len(orbitals))).sum(axis=0)
        filled = int(np.ceil(round(occupations.sum()) / 2))
        homo, lumo = np.pad(orbitals, 1, constant_values=np.nan)[filled : filled + 2]
        xx, xy, yy, xz, yz, zz = gas.get("quadrupole") * _DEBYE * BOHR
        return [
            float(gas.get("energy")),
            homo,
            lumo,
            lumo - homo,
            float(np.linalg.norm(gas.get("dipole"))) * _DEBYE,
            np.sqrt(xx**2 + yy**2 + zz**2 + 2 * (xy**2 + xz**2 + yz**2)),
            (water.get("energy") - gas.get("energy")) * _KCAL_PER_MOL,
            gas.get("charges").min(),
            gas.get("charges").max(),
        ]
