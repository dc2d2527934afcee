import numpy as np
import pytest
from mordred import Calculator, descriptors
from rdkit import Chem

from bench import catalog
from bench.baselines.featurizers.canonical import canonical
from bench.featurizing import featurize
from bench.runtime import workers

pytestmark = pytest.mark.public_data
MOLECULES = 500


def test_mordred_against_calculator_pandas(compare, benchmark, tmp_path, monkeypatch):
    """Ours starts from SMILES, an empty cache and no workers; the library from molecules."""
    train = catalog.load_benchmark("solubility_tight", "d5697").train
    rows = train.inputs.sample(MOLECULES, random_state=0)
    molecules = [canonical(Chem.MolFromSmiles(text)) for text in rows["smiles"]]
    configs = catalog.featurizer_configs(["mordred"])
    catalog.build(configs["mordred"]).featurize(molecules[0])  # compiles, once for an installation
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    calculator = Calculator(descriptors, ignore_3D=True)

    (features, failures), table = compare(
        lambda: featurize(configs, rows),
        lambda: calculator.pandas(molecules, nproc=workers.thread_count(), quiet=True),
    )
    [block] = features.blocks
    expected = table[list(block.columns)].map(float).replace([np.inf, -np.inf], np.nan)
    assert not failures
    np.testing.assert_allclose(block.values, expected.to_numpy(float), rtol=1e-6, atol=1e-8)
    assert benchmark.extra_info["times_faster"] >= 1.5
