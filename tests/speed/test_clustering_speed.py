import numpy as np
import pytest
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator
from rdkit.ML.Cluster import Butina

from bench.chem.similarity import packed_fingerprints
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
    assert peak_mb < 12_000
