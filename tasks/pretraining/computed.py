"""Targets that need no measurement: descriptors, absent groups, and the published DFT results."""

import numpy as np
import pandas as pd
from rdkit import Chem
from rdkit.Chem import rdMolDescriptors as descriptors

from ..melting_point import dft
from ..solubility.ionisation import GROUPS

_SCALARS = {
    "tpsa": descriptors.CalcTPSA,
    "weight": descriptors.CalcExactMolWt,
    "surface": descriptors.CalcLabuteASA,
    "donors": descriptors.CalcNumHBD,
    "acceptors": descriptors.CalcNumHBA,
    "rotatable_bonds": descriptors.CalcNumRotatableBonds,
    "aromatic_rings": descriptors.CalcNumAromaticRings,
    "aliphatic_rings": descriptors.CalcNumAliphaticRings,
    "amides": descriptors.CalcNumAmideBonds,
    "sp3_share": descriptors.CalcFractionCSP3,
    "flexibility": descriptors.CalcPhi,
}
_SIGMA_EDGES = [0, 8, 11, 14, 17, 21, 25, 29, 33, 36, 39, 42]
_BASES = ("amine", "aniline", "amidine or guanidine", "pyridine", "imidazole")
_PATTERNS = {name: Chem.MolFromSmarts(smarts) for name, smarts in GROUPS.items()}


def pka_bounds(mol: Chem.Mol) -> list[tuple[str, float, str]]:
    """Head, value and relation. No source lists the pKa of what is no acid, or no base."""
    kinds = {name in _BASES for name, group in _PATTERNS.items() if mol.HasSubstructMatch(group)}
    bounds = {False: ("acid_pka", 9.5, ">"), True: ("base_pka", 5.0, "<")}
    return [bound for is_base, bound in bounds.items() if is_base not in kinds]


def described(mol: Chem.Mol) -> dict[str, float]:
    logp, refractivity = descriptors.CalcCrippenDescriptors(mol)
    areas = {"logp": descriptors.SlogP_VSA_(mol), "charge": descriptors.PEOE_VSA_(mol)}
    values = {name: function(mol) for name, function in _SCALARS.items()}
    values |= {"logp": logp, "refractivity": refractivity}
    values |= {f"{kind}_area_{i}": area for kind in areas for i, area in enumerate(areas[kind])}
    return {f"rdkit:{name}": value for name, value in values.items()}


def quantum() -> pd.DataFrame:
    """By canonical SMILES."""
    results = dft.load()
    table = results.properties.drop(columns="total_energy")
    for skewed in ("R2extent", "electric_quadrupole_moment_norm"):
        table[skewed] = np.log1p(table[skewed])
    bands = np.add.reduceat(results.sigma_profiles.to_numpy(), _SIGMA_EDGES, axis=1)
    profile = pd.DataFrame(np.sqrt(np.where(bands < 0, np.nan, bands)), table.index).add_prefix(
        "sigma_"
    )
    return table.join([results.orbitals[["HOMO", "LUMO"]], profile]).add_prefix("dft:")
