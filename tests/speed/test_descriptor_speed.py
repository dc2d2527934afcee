"""Ours starts from SMILES, an empty cache and no workers, and also fills the cache."""

import multiprocessing

import numpy as np
import pandas as pd
import pytest
from mordred import Calculator, descriptors
from rdkit import Chem
from rdkit.Chem import Descriptors

from bench import catalog
from bench.baselines.featurizers.canonical import canonical
from bench.featurizing import featurize
from bench.runtime import workers

pytestmark = pytest.mark.public_data


@pytest.fixture
def ours(tmp_path, monkeypatch):
    def prepared(name, smiles):
        configs = catalog.featurizer_configs([name])
        # Compiles, once for an installation.
        catalog.build(configs[name]).featurize(Chem.MolFromSmiles("CCO"))
        monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
        return lambda: featurize(configs, pd.DataFrame({"smiles": smiles}))

    return prepared


def assert_equal(answer, table):
    (block,), failures = answer[0].blocks, answer[1]
    expected = table[list(block.columns)].map(float).to_numpy(float)
    known = np.isfinite(block.values)  # the rest are missing in the library too, or meaningless
    assert not failures
    assert (np.isfinite(expected) & ~known).mean() < 0.001
    np.testing.assert_allclose(block.values[known], expected[known], rtol=1e-6, atol=1e-8)


def rdkit_row(smiles):
    return Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(smiles), np.nan)


def test_rdkit_against_calcmoldescriptors_in_a_pool(compare, ours, drug_like):
    smiles = [Chem.CanonSmiles(text) for text in drug_like(10_000)["smiles"]]

    def peer():
        with multiprocessing.get_context("fork").Pool(workers.thread_count()) as pool:
            return pd.DataFrame(pool.map(rdkit_row, smiles, chunksize=64))

    answer, table = compare(ours("rdkit", smiles), peer)
    assert_equal(answer, table.assign(LogIpc=np.log1p(table["Ipc"])))


def test_mordred_against_calculator_pandas(compare, benchmark, ours):
    train = catalog.load_benchmark("solubility_tight", "d5697").train
    smiles = train.rows["smiles"].sample(2_000, random_state=0).tolist()
    molecules = [canonical(Chem.MolFromSmiles(text)) for text in smiles]
    calculator = Calculator(descriptors, ignore_3D=True)
    answer, table = compare(
        ours("mordred", smiles),
        lambda: calculator.pandas(molecules, nproc=workers.thread_count(), quiet=True),
    )
    assert_equal(answer, table)
    assert benchmark.extra_info["times_faster"] >= 5
