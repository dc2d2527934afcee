import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator
from rdkit.ML.Cluster import Butina

from bench.chem.similarity import Library, packed_fingerprints
from bench.clustering.butina import butina, butina_labels
from bench.clustering.ward import ward_labels
from bench.runtime import workers
from bench.runtime.meter import measured
from bench.tasks.melting_point import load_all

pytestmark = pytest.mark.public_data


def test_butina_of_10000_against_rdkit(compare, benchmark):
    """Both sides start from fingerprints."""
    smiles = load_all()["smiles"].sample(10_000, random_state=0)
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=1024)
    vectors = [morgan.GetFingerprint(Chem.MolFromSmiles(text)) for text in smiles]
    packed = packed_fingerprints(smiles, bits=1024)
    butina(packed[:10], 0.6)  # loads the compiled loop

    def with_rdkit():
        distances = []
        for count, vector in enumerate(vectors):
            distances += DataStructs.BulkTanimotoSimilarity(vector, vectors[:count], True)
        return Butina.ClusterData(distances, len(vectors), 0.6, isDistData=True, reordering=True)

    ours, theirs = compare(lambda: butina(packed, 0.6), with_rdkit)
    assert all((ours[list(members)] == label).all() for label, members in enumerate(theirs))
    assert benchmark.extra_info["times_faster"] >= 50


@pytest.mark.parametrize("count", [10_000, 100_000], ids="{}_rows".format)
@pytest.mark.parametrize("peer", ["bblean", "fpsim2"])
def test_butina_against_fast_peers(peer, count, compare, benchmark, program, varied, tmp_path):
    """From fingerprints. bblean clusters by another method, and FPSim2 only finds the pairs."""
    python, smiles = program("clustering-peers", "python"), varied(count)
    np.save(tmp_path / "packed.npy", packed := packed_fingerprints(smiles, bits=1024))
    (tmp_path / "smiles.txt").write_text("\n".join(smiles))
    script = [python, Path(__file__).parent / "peers/clustering.py", peer, tmp_path]
    answer = subprocess.check_output([*script, str(workers.thread_count())], text=True)
    (info := benchmark.extra_info).update(json.loads(answer.splitlines()[-1]))
    butina(packed[:10], 0.6)
    labels, _ = compare(lambda: butina(packed, 0.6))
    info["clusters"] = int(labels.max() + 1)
    if peer == "fpsim2":
        pairs = len(Library(packed).close_pairs(slice(0, count), 0.6))
        assert pairs == pytest.approx(info["peer_count"], rel=1e-3)
    assert 1 < info["clusters"] < count and info["peer_count"] > 1


@pytest.fixture
def cluster_all(compare, benchmark):
    """The labels of all 47,382, and the peak memory of a new process that finds them."""

    def metered(method, smiles):
        with measured() as cost:
            labels = method(smiles)
        return labels, cost

    def run(method):
        smiles = load_all()["smiles"].tolist()
        workers.stop_workers()
        (labels, cost), _ = compare(lambda: workers.call(metered, method, smiles))
        benchmark.extra_info.update(peak_mb=cost.peak_memory_mb, cpu_seconds=cost.cpu_seconds)
        return labels, cost.peak_memory_mb

    return run


def test_butina_of_all_melting_points(cluster_all, benchmark):
    labels, peak_mb = cluster_all(butina_labels)
    sizes = np.bincount(labels)
    benchmark.extra_info["kept"] = kept = int(sizes[sizes >= 10].sum())
    assert kept == pytest.approx(33_408, rel=0.01)
    assert peak_mb < 1_000


def test_ward_of_all_melting_points(cluster_all, benchmark):
    labels, peak_mb = cluster_all(ward_labels)
    benchmark.extra_info["sizes"] = sizes = np.bincount(labels).tolist()
    assert (len(sizes), sum(sizes)) == (7, 47_382)
    assert peak_mb < 2_350
