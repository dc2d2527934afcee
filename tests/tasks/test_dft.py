import hashlib
import io
import tarfile
from dataclasses import replace

import numpy as np
import pytest
from rdkit import Chem
from rdkit.Chem import rdMolTransforms

from bench.data.download import fetch
from bench.errors import DataUnavailable
from bench.tasks import melting_point
from bench.tasks.melting_point import dft, sources

FILES = {"molecule_1_A.json": b"{}", "molecule_2_A.json": b"[]"}
CHECKSUM = hashlib.sha256(b"molecule_1_A.json\0{}molecule_2_A.json\0[]").hexdigest()


def write_archive(path, files, level=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz", compresslevel=level) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name if "/" in name else f"molan-x/data/MP_47K/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def mirrored(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / sources.DFT.repository / sources.DFT.path


def test_the_archive_is_checked_by_content_and_not_by_bytes(mirrored):
    repacked = dict(reversed(FILES.items())) | {"molan-x/data/other.json": b"1"}
    write_archive(mirrored, repacked, level=9)
    assert dict(sources.molecule_files(fetch(replace(sources.DFT, checksum=CHECKSUM)))) == FILES


@pytest.mark.parametrize("damage", ["changed", "cut", "page"])
def test_a_damaged_archive_is_refused(mirrored, damage):
    write_archive(mirrored, FILES | ({"molecule_2_A.json": b"[1]"} if damage == "changed" else {}))
    whole = mirrored.read_bytes()
    mirrored.write_bytes({"cut": whole[: len(whole) // 2], "page": b"<html>"}.get(damage, whole))
    with pytest.raises(DataUnavailable, match=r"checksum.*github\.com/argonne-lcf/molan/archive"):
        fetch(replace(sources.DFT, checksum=CHECKSUM))


@pytest.mark.public_data
def test_each_kind_of_fault_is_missing_and_geometries_fit_their_structures(tmp_path):
    faulty = ["Enamine_5110", "OCHEM_10184", "Enamine_0", "Enamine_2020"]
    sound = [f"Bradley_{number}" for number in range(0, 400, 20)]
    files = sources.molecule_files(fetch(sources.DFT))
    sample = {name: text for name, text in files if sources.id_of(name) in {*faulty, *sound}}
    found = dft.read(write_archive(tmp_path / "sample.tar.gz", sample))
    mols = melting_point.load_all()["smiles"][faulty + sound].map(Chem.MolFromSmiles)
    properties, profiles = (
        table.loc[mols.map(Chem.MolToSmiles)].set_axis(mols.index).isna()
        for table in (found.properties, found.sigma_profiles)
    )

    assert properties.sum(axis=1).tolist() == [1, 1, 0, 11] + [0] * len(sound)
    assert properties.loc["Enamine_5110", "total_energy"]
    assert properties.loc["OCHEM_10184", "cosmo_polarized_energy"]
    assert profiles.loc[faulty].all(axis=1).tolist() == [False, True, True, True]
    gaps = found.orbitals["LUMO"] - found.orbitals["HOMO"]
    np.testing.assert_allclose(gaps, found.properties["HOMO_LUMO_gap"], atol=1e-4)

    assert found.geometry(mols["Enamine_2020"]) is None
    for mol in mols[sound]:
        placed = found.geometry(Chem.RenumberAtoms(mol, list(range(mol.GetNumAtoms()))[::-1]))
        for bond in placed.GetBonds():
            ends = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
            assert 0.9 < rdMolTransforms.GetBondLength(placed.GetConformer(), *ends) < 2.3
