import numpy as np
import pandas as pd
import pytest

from bench.errors import InputError
from bench.generation.corpus import build_corpus
from bench.generation.tokens import END, UNKNOWN, Vocabulary, flat_smiles, to_symbols


@pytest.mark.parametrize(
    "smiles", ["CC(=O)Oc1ccccc1C(=O)O", "C[C@H](N)C(=O)O", "[Na+].CC([O-])=O", "O=[N+]([O-])C1CC1"]
)
def test_a_molecule_survives_its_tokens(smiles):
    symbols = to_symbols(flat_smiles(smiles))
    vocabulary = Vocabulary.of([symbols])
    assert vocabulary.decode(vocabulary.encode([symbols])[0]) == flat_smiles(smiles)


def test_empty_unfinished_and_unknown_sequences_are_no_molecules():
    vocabulary = Vocabulary.of([to_symbols("CCO")])
    ethanol, thiol = vocabulary.encode([to_symbols("CCO"), to_symbols("CCS")])
    assert UNKNOWN in thiol
    assert [vocabulary.decode(t) for t in (np.array([END]), ethanol[:-1], thiol)] == [""] * 3


def test_no_form_of_a_held_out_compound_is_trained_on(chains, benchmark_of):
    benchmark = benchmark_of(chains, ["Oc1ccccn1", "C[C@H](N)C(=O)O", "ClCCCCCCN"])
    disguised = ["O=c1cccc[nH]1", "C[C@@H](N)C(=O)O.Cl", "Oc1ccccn1.c1ccc2ncccc2c1CCCC"]
    offered = [*disguised, *chains["smiles"], "c1ccoc1", "o1cccc1", "C(C", "C" * 40]
    corpus = build_corpus(benchmark, offered, max_tokens=30, seed=0)

    assert len(corpus.unlabelled) == 1
    assert flat_smiles(corpus.unlabelled["smiles"].item()) == "c1ccoc1"
    assert "ClCCCCCCN" not in {*corpus.labelled["smiles"], *corpus.validation["smiles"]}
    assert set(corpus.validation["key"]).isdisjoint(corpus.labelled["key"])
    assert "value" not in corpus.test
    counts = corpus.counts.set_index("molecules")
    assert counts.sum().to_dict() == {"labelled": len(chains), "unlabelled": len(offered)}
    assert counts.loc["a test compound"].tolist() == [1, 4]
    assert counts.loc["a validation compound"].tolist() == [len(corpus.validation)] * 2


def test_the_order_of_rows_changes_nothing(chains, benchmark_of):
    first, second = (
        build_corpus(benchmark_of(rows, ["CC"]), extra, 30, 0)
        for rows, extra in [(chains, ["C1CC1", "C=C"]), (chains[::-1], ["C=C", "C1CC1"])]
    )
    pd.testing.assert_frame_equal(first.labelled, second.labelled)
    pd.testing.assert_frame_equal(first.unlabelled, second.unlabelled)


def test_only_labelled_molecules_have_values(chains, benchmark_of):
    corpus = build_corpus(benchmark_of(chains, ["CC"]), ["C1CC1"], 30, 0)
    values = corpus.in_units(corpus.examples(corpus.labelled, corpus.unlabelled).values)
    np.testing.assert_allclose(values, [*corpus.labelled["value"], np.nan])


def test_too_little_to_learn_from_is_refused(chains, benchmark_of):
    with pytest.raises(InputError, match="needs 20 training compounds"):
        build_corpus(benchmark_of(chains[:19], ["CC"]), [], 30, 0)
    with pytest.raises(InputError, match="do not vary"):
        build_corpus(benchmark_of(chains.assign(value=1.0), ["CC"]), [], 30, 0)
