import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench.baselines.pretrained.graphs import graph
from bench.baselines.pretrained.heads import HEADS, PUBLISHED
from bench.baselines.pretrained.inference import Weights
from bench.chem.identity import is_seen
from bench.tasks.pretraining import Corpus, ranges

torch = pytest.importorskip("torch")
from bench.baselines.pretrained import building, network, training  # noqa: E402

SMILES = [
    start + "C" * length + end
    for length in range(1, 9)
    for start in ("", "c1ccccc1", "C1CC1", "FC(F)(F)")
    for end in ("O", "N")
]
GRAPHS = [graph(Chem.MolFromSmiles(text)) for text in SMILES]
LOGP = np.array([text.count("C") / 2 for text in SMILES])
SMALL = training.Settings(epochs=3, width=16, depth=2, batch_size=32)


@pytest.fixture(scope="module")
def corpus():
    rows = pd.DataFrame({"structure": SMILES, "head": "logp", "value": LOGP, "relation": "="})
    low = pd.DataFrame(dict.fromkeys(["logp", *PUBLISHED.values()], LOGP), SMILES)
    rows["smiles"] = rows["structure"]
    return Corpus(low, low, rows[:60], rows[60:], {})


def test_the_export_agrees_with_the_network(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    members = [SMALL, replace(SMALL, seed=1, taught=0.5)]
    building.build(corpus, members, tmp_path)
    weights, targets = Weights(tmp_path), training.Targets(corpus.low, corpus.high)
    # Other sizes and degrees than those that were traced.
    odd = [graph(Chem.MolFromSmiles(text)) for text in ("C", "FS(F)(F)(F)(F)CC", "C" * 40)]
    expected = []
    for count in (1, 2):
        checkpoint = building.checkpoint_of(corpus, members[:count])
        fitted = training.fit(GRAPHS, targets, members[count - 1], checkpoint)
        expected.append(training.output_of(fitted, GRAPHS + odd, 0).numpy())
    for networks, wanted in ((1, expected[1]), (None, np.mean(expected, axis=0))):
        found = weights.run(GRAPHS + odd, networks)[:, : len(HEADS)]
        np.testing.assert_allclose(found, wanted, atol=2e-3, rtol=1e-4)
    assert weights.manifest["validation"]["logp"]["n"] == 4
    assert is_seen(SMILES, weights.keys("solubility")).tolist() == [True] * 60 + [False] * 4


def test_an_interrupted_fit_ends_as_a_whole_one(corpus, tmp_path, monkeypatch):
    targets = training.Targets(corpus.low, corpus.high)
    whole, cut = tmp_path / "whole.pt", tmp_path / "cut.pt"
    monkeypatch.setattr(training.log, "info", lambda *_: cut.exists() or shutil.copy(whole, cut))
    first = training.fit(GRAPHS, targets, SMALL, whole)
    assert torch.load(cut)[0] == 1
    torch.testing.assert_close(
        training.fit(GRAPHS, targets, SMALL, cut).state_dict(), first.state_dict(), atol=0, rtol=0
    )


def test_a_bound_costs_nothing_on_its_right_side():
    rows = pd.DataFrame(
        [("a", 2.0, ">"), ("b", 2.0, "<"), ("c", 1.0, "="), ("c", 3.0, "="), ("c", 9.0, ">")],
        columns=["structure", "value", "relation"],
    )
    targets = training.Targets(*ranges(rows.assign(head="logp")))

    def losses(value):
        values = torch.full((1, len(HEADS)), value)
        outputs = values, torch.zeros(1, 0), torch.zeros(1, len(HEADS) - 5)
        return [targets.loss(outputs, np.array([row]), 0.1).item() > 0 for row in range(3)]

    assert [losses(1.0), losses(2.0), losses(3.0)] == [
        [True, False, True],
        [False, False, False],
        [False, True, True],
    ]


def test_the_sums_own_gradient_is_right():
    members, owners = torch.tensor([[0, 1], [2, 3]]), torch.tensor([[0], [0], [1]])
    x = torch.rand(3, 2, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda x: network._sum(x, members, owners), x)
