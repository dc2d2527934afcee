import subprocess
import sys

import numpy as np
import pytest
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator

from bench.chem.similarity import Library, nearest, packed_fingerprints, tanimoto

SMILES = [f"{'C' * n}{middle}{'O' * m}" for n in range(1, 31) for middle in "NS" for m in range(5)]


@pytest.mark.parametrize("bits", [100, 2048])
def test_similarities_equal_rdkits(bits):
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=bits)
    theirs = [morgan.GetFingerprint(Chem.MolFromSmiles(text)) for text in SMILES]
    expected = [DataStructs.BulkTanimotoSimilarity(one, theirs) for one in theirs[::7]]
    packed = packed_fingerprints(SMILES, bits=bits)
    assert np.array_equal(tanimoto(packed[::7], packed), expected)


def test_nearest_is_the_first_of_the_most_similar():
    packed = packed_fingerprints(SMILES)
    matrix = tanimoto(packed[::2], packed[1::2])
    similarity, position = nearest(packed[::2], packed[1::2])
    assert np.array_equal(similarity, matrix.max(axis=1))
    assert np.array_equal(position, matrix.argmax(axis=1))
    assert len(nearest(packed_fingerprints([]), packed)[0]) == 0


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="space"):
        packed_fingerprints(["CC O"])
    with pytest.raises(ValueError, match="length"):
        tanimoto(packed_fingerprints(["C"]), packed_fingerprints(["C"], bits=64))


def test_importing_it_does_not_import_numba():
    check = "import sys, bench.chem.similarity; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


@pytest.mark.parametrize("words", [1, 5, 32])
def test_few_pairs_get_the_values_of_the_compiled_loop(words):
    packed = np.random.default_rng(0).integers(2**64, size=(300, words), dtype=np.uint64)
    packed[0] = 0
    expected = Library(packed).similarities(packed[:9])
    np.testing.assert_array_equal(tanimoto(packed[:9], packed), expected)
