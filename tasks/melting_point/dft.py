"""The B3LYP/6-31G** results that Sivaraman et al. published for the 47,382 molecules."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdkit import Chem

from bench.data.download import fetch
from bench.features import Array

from ..caching import curated
from . import sources

ORBITALS = [
    *("HOMO-4", "HOMO-3", "HOMO-2", "HOMO-1", "HOMO"),
    *("LUMO", "LUMO+1", "LUMO+2", "LUMO+3", "LUMO+4"),
]
SIGMA_BINS = np.linspace(-0.025, 0.025, 51).round(3)  # e/Å²
_LOWEST_POLARISED_ENERGY = -200  # kcal/mol; sound values end at -78, and failed ones begin at -256


@dataclass(frozen=True)
class Calculations:
    """Each table is indexed by `Chem.MolToSmiles(mol)`, and holds NaN for a faulty value."""

    properties: pd.DataFrame  # the 11 published ones, under their published names
    orbitals: pd.DataFrame  # hartree
    sigma_profiles: pd.DataFrame  # Å² in each of `SIGMA_BINS`
    # The SMILES as published, whose atom order the coordinates follow, and those coordinates (Å).
    geometries: dict[str, tuple[str, Array]]

    def geometry(self, mol: Chem.Mol) -> Chem.Mol | None:
        """The compound with hydrogens and its DFT conformer, in the published order of atoms."""
        if (found := self.geometries.get(Chem.MolToSmiles(mol))) is None:
            return None
        smiles, coordinates = found
        whole = Chem.AddHs(Chem.MolFromSmiles(smiles))
        conformer = Chem.Conformer(whole.GetNumAtoms())
        conformer.SetPositions(coordinates.astype(float))
        whole.AddConformer(conformer)
        return whole


@curated
def load() -> Calculations:
    """Downloads the archive on first use. Keep the result: it is some 50 MB."""
    return read(fetch(sources.DFT))


def read(archive: Path) -> Calculations:
    properties, orbitals, profiles, geometries = {}, {}, {}, {}
    # In order of name, so that the first of two files with one structure is always the same.
    for _, content in sorted(sources.molecule_files(archive)):
        entry = json.loads(content)
        mol, result = Chem.MolFromSmiles(entry["smiles"]), entry["gaussian"]
        if (key := Chem.MolToSmiles(mol)) in properties:
            continue
        if len(result["coords"]) != mol.GetNumAtoms(onlyExplicit=False):
            # Enamine_2020, paclitaxel, holds the calculation of a molecule of 32 atoms.
            properties[key] = dict.fromkeys(result["properties"], np.nan)
            continue
        properties[key] = _sound_properties(result["properties"])
        orbitals[key] = [orbital["energy"] for orbital in result["valence_orbital"]]
        if len(profile := result["cosmo_sigma_profile"]) == len(SIGMA_BINS):
            profiles[key] = np.array(list(profile.values()))
        coordinates = [(atom["x"], atom["y"], atom["z"]) for atom in result["coords"]]
        geometries[key] = (entry["smiles"], np.array(coordinates, np.float32))
    index = pd.Index(list(properties), dtype=object, name="smiles")  # object: fast to look up

    def table(rows: dict[str, Any], columns: Any = None) -> pd.DataFrame:
        return pd.DataFrame(list(rows.values()), list(rows), columns, float).reindex(index)

    return Calculations(
        table(properties), table(orbitals, ORBITALS), table(profiles, SIGMA_BINS), geometries
    )


def _sound_properties(published: dict[str, float]) -> dict[str, float]:
    sound = dict(published)
    if sound["total_energy"] == 0:
        sound["total_energy"] = np.nan
    if sound["cosmo_polarized_energy"] < _LOWEST_POLARISED_ENERGY:
        sound["cosmo_polarized_energy"] = np.nan
    return sound
