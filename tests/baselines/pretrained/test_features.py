import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench import catalog
from bench.baselines.featurizers.pretrained import PretrainedFeatures
from bench.chem.identity import is_seen
from bench.errors import InputError
from bench.tasks.pretraining import EXCLUDED_TASKS


def features(*smiles, **settings):
    featurizer = PretrainedFeatures(**settings)
    values = featurizer.featurize_many([Chem.MolFromSmiles(text) for text in smiles])
    return pd.DataFrame(values, smiles, featurizer.columns)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("OC(=O)c1ccc2ncccc2c1", "n1cccc2cc(ccc12)C(O)=O"),
        ("[2H]C([2H])([2H])Oc1cccn1[2H]", "COc1ccc[nH]1"),
        ("C[C@H](N)CO", "CC(N)CO"),
    ],
)
def test_a_drawing_changes_nothing(one, other):
    np.testing.assert_array_equal(*features(one, other).to_numpy())


def test_other_molecules_of_a_batch_change_nothing():
    odd = ["C", "[Na+].[Cl-]", "[H][H]", "FS(F)(F)(F)(F)c1ccccc1", "N->[Pt](Cl)(Cl)<-N", "C" * 600]
    together = features(*odd, "CCO")
    assert np.isfinite(together.to_numpy()).all()
    alone = pd.concat(map(features, together.index))
    np.testing.assert_array_equal(together, alone)


def test_it_knows_acids_from_bases():
    acid, base, neutral = features(
        "OC(=O)CCc1ccc(F)c(Cl)c1", "CN(C)CCCc1ccc(F)c(Cl)c1", "OCCCc1ccc(F)c(Cl)c1"
    ).itertuples()
    assert 3.5 < acid.acid_pka < 5.5 and 8.3 < base.base_pka < 10.3
    assert neutral.acid_pka > 9 and neutral.base_pka < 5
    assert acid.logp - acid.logd_az > 2 and abs(neutral.logp - neutral.logd_az) < 0.5


def test_the_neutral_parent_stands_for_salts_and_ions():
    forms = ["CCCC(=O)O", "CCCC(=O)[O-]", "CCCC(=O)[O-].[Na+].O", "CCCC(=O)O[K]"]
    table = features(*forms, "C[N+](C)(C)C.[Cl-]", neutral_parent=True)
    np.testing.assert_allclose(table.iloc[:4], features(forms[0]).iloc[[0] * 4], atol=1e-3)
    assert not np.allclose(*features(*forms[::2]).to_numpy(), atol=0.1)


def test_refuses_more_networks_than_there_are():
    with pytest.raises(InputError, match="from 1 to"):
        PretrainedFeatures(networks=99)


def test_the_keys_name_what_it_saw():
    keys = PretrainedFeatures().pretraining("a property of the user's").keys
    common = ["C" * n + end for n in range(2, 9) for end in ("O", "N", "C(=O)[O-].[Na+]")]
    assert is_seen(common, keys).any()
    assert not is_seen(["CCC(O)C(C)CCN(C)S(=O)(=O)c1cncc(Br)c1"], keys).any()
    assert PretrainedFeatures().pretraining("melting_point").keys < keys


@pytest.mark.public_data
@pytest.mark.parametrize("task", EXCLUDED_TASKS)
def test_no_head_saw_a_test_compound(task):
    keys = PretrainedFeatures().pretraining("").keys
    benchmark = catalog.load_benchmark(task)
    assert not is_seen(benchmark.test.rows["smiles"], keys).any()
    # Some training rows were seen, or the keys would prove nothing; others are left to choose by.
    assert 0.1 < is_seen(benchmark.train.rows["smiles"][::5], keys).mean() < 0.95
