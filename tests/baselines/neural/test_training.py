import gc
import pickle
import weakref

import numpy as np
import pytest
from sklearn.base import clone

from bench.baselines.deep import tf
from bench.baselines.models.dag import DAG
from bench.baselines.models.graphconv import GraphConv
from bench.baselines.models.mpnn import MPNN
from bench.baselines.models.nn import DenseNetwork
from bench.baselines.models.weave import Weave
from bench.contracts import Diverged
from bench.errors import InputError
from bench.features import Features
from bench.runtime import workers

QUICK = {"epochs": 12, "batch_size": 10, "learning_rate": 0.005}
MODELS = {
    "nn": DenseNetwork(dropout=0.1, **QUICK),
    "graphconv": GraphConv(graph_conv_layers=[24], dense_layer_size=16, dropout=0.1, **QUICK),
    "weave": Weave(fully_connected_layer_sizes=[30], **QUICK),
    "dag": DAG(max_atoms=11, **QUICK),
    "mpnn": MPNN(width=16, **QUICK),
}


@pytest.fixture(scope="module")
def fitted(chains):
    return {name: clone(model).fit(*chains) for name, model in MODELS.items()}


@pytest.fixture(scope="module")
def strangers(featurize, awkward):
    return featurize(list(awkward.values()))


@pytest.mark.parametrize("name", MODELS)
def test_learns(fitted, chains, name):
    assert fitted[name].score(*chains) > 0.5


@pytest.mark.parametrize("name", MODELS)
def test_a_prediction_is_finite_and_ignores_the_rest_of_its_batch(fitted, strangers, name):
    model = fitted[name]
    together = model.predict(strangers)
    assert np.isfinite(together).all()
    alone = [model.predict(strangers[[row]])[0] for row in range(4)]
    assert alone == pytest.approx(together[:4], rel=1e-4, abs=1e-4)
    repeats = np.arange(20 * len(strangers))[::-1] % len(strangers)
    assert model.predict(strangers[repeats]) == pytest.approx(together[repeats], rel=1e-4, abs=1e-4)
    assert model.predict(strangers[:0]).shape == (0,)


@pytest.mark.parametrize("name", MODELS)
def test_a_prediction_ignores_how_the_smiles_is_written(fitted, featurize, name):
    spellings = [
        "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
        "O=C1N(C)C(=O)c2c(N1C)ncn2C",
        "n1cn(C)c2c(=O)n(C)c(=O)n([CH3:7])c12",
    ]
    first, *others = fitted[name].predict(featurize(spellings))
    assert others == pytest.approx([first] * 2, abs=1e-4)


@pytest.mark.parametrize("name", MODELS)
def test_a_second_fit_gives_the_same_and_leaves_nothing_behind(fitted, chains, name, monkeypatch):
    model, networks = clone(MODELS[name]), weakref.WeakSet()
    new_network = model.new_network

    def watched():
        networks.add(network := new_network())
        return network

    def traced_graphs():
        return sum(type(thing) is tf.__internal__.FuncGraph for thing in gc.get_objects())

    monkeypatch.setattr(model, "new_network", watched)
    before = traced_graphs()
    model.fit(*chains)
    assert not networks
    assert traced_graphs() <= before
    for again, first in zip(model.weights_, fitted[name].weights_, strict=True):
        np.testing.assert_array_equal(again, first)


@pytest.mark.parametrize(("name", "sign", "relation"), [("nn", 1, ">"), ("mpnn", -1, "<")])
def test_a_bound_is_not_learned_as_a_value(chains, name, sign, relation):
    X, y = chains[0], sign * chains[1]
    loose = np.arange(len(y)) % 3 == 0  # true, and far from the value
    labels = np.where(loose, y - 4 * sign, y)
    bounded = Features(X.rows.assign(relation=np.where(loose, relation, "=")), X.blocks)
    informed, naive = (clone(MODELS[name]).fit(each, labels).predict(X) for each in (bounded, X))
    assert abs(np.mean(informed - y)) < 0.4 < 0.8 < abs(np.mean(naive - y))


def test_exact_rows_give_the_fit_of_a_set_without_bounds(fitted, chains):
    X, y = chains
    model = clone(MODELS["nn"]).fit(Features(X.rows.assign(relation="="), X.blocks), y)
    np.testing.assert_array_equal(model.predict(X), fitted["nn"].predict(X))


def test_another_seed_gives_another_fit(fitted, chains):
    other = clone(MODELS["nn"]).set_params(random_state=1).fit(*chains)
    assert other.predict(chains[0]) != pytest.approx(fitted["nn"].predict(chains[0]), abs=0.01)


def test_a_new_process_reloads_the_same_predictions(fitted, strangers):
    def predict(stored, X):
        return {name: model.predict(X) for name, model in pickle.loads(stored).items()}

    workers.stop_workers()
    reloaded = workers.call(predict, pickle.dumps(fitted), strangers)
    for name, model in fitted.items():
        assert reloaded[name] == pytest.approx(model.predict(strangers), rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(("patience", "waited"), [(9, 9), (1, 7)])  # 7 epochs hold 40 steps
def test_stops_after_its_patience_and_keeps_the_best_epoch(chains, patience, waited):
    X, y = chains
    noise = np.random.default_rng(0).permutation(y)
    model, curve = DenseNetwork(patience=patience, min_gain=0, batch_size=10), {}
    model.on_epoch = curve.__setitem__
    notes = model.fit(X, noise).notes_
    best = min(curve, key=curve.get)
    assert (notes["best_epoch"], notes["validation_rmse"]) == (best, curve[best])
    assert list(curve) == list(range(1, best + waited + 1))
    stopped_there = clone(model).set_params(epochs=best).fit(X, noise)
    np.testing.assert_array_equal(model.predict(X), stopped_there.predict(X))


def test_a_slight_gain_does_not_keep_it_going(chains):
    crawling = DenseNetwork(learning_rate=1e-7, patience=8, batch_size=10).fit(*chains)
    assert crawling.notes_["epochs_run"] == 9


def test_the_search_can_prune_by_epoch(chains):
    def prune(epoch, rmse):
        if epoch == 2:
            raise TimeoutError(epoch)

    model = DenseNetwork()
    model.on_epoch = prune
    with pytest.raises(TimeoutError, match="2"):
        model.fit(*chains)


@pytest.mark.parametrize(("rate", "symptom"), [(1e30, "not finite"), (1e3, "best validation RMSE")])
def test_divergence_is_an_error(chains, rate, symptom):
    with pytest.raises(Diverged, match=symptom):
        DenseNetwork(learning_rate=rate, epochs=2).fit(*chains)


@pytest.mark.parametrize(
    "setting",
    [
        {"epochs": 0},
        {"batch_size": 2.5},
        {"learning_rate": "fast"},
        {"loss": "huber"},
        {"validation_fraction": 1},
        {"dropout": 1.0},
        {"widths": 150},
        {"widths": [150, 0]},
    ],
)
def test_a_bad_setting_is_named(chains, setting):
    with pytest.raises(InputError, match=f"model.{next(iter(setting))}"):
        DenseNetwork(**setting).fit(*chains)


def test_two_rows_with_one_label_are_enough_and_one_row_is_not(chains):
    X, _ = chains
    assert DenseNetwork(epochs=2).fit(X[:2], np.full(2, 7.0)).predict(X) == pytest.approx(7, abs=1)
    with pytest.raises(InputError, match="at least 2"):
        DenseNetwork().fit(X[:1], np.ones(1))


def test_nn_holds_descriptors_to_their_training_range(fitted, chains, featurize):
    X = featurize(["C"] * 4)
    # No training molecule has sulfur. The most carbon is 16.
    usual = np.median(chains[0].matrix()[:, 0])
    X.blocks[1].values[:] = [
        [16, 0, 0, 0],
        [3e38, 0, 0, 1e9],
        [usual, 0, 0, 0],
        [np.inf, 0, 0, np.nan],
    ]
    largest, far_beyond, median, missing = fitted["nn"].predict(X)
    assert (far_beyond, missing) == pytest.approx((largest, median))
    assert largest != pytest.approx(median, abs=0.1)


def test_dag_reads_every_atom_of_a_molecule_larger_than_any_in_training(fitted, featurize):
    model = fitted["dag"]
    assert model.max_atoms_ == 16
    chains = ["C" * 40] + ["C" * n + "O" + "C" * (39 - n) for n in (0, 10, 20)]
    X = featurize(chains)
    assert len(set(model.fitted_network(X)(next(model.batches(X))).numpy())) == 4
    trees = model.encode(X)[1]
    assert list(trees.sizes[trees.roots]) == [39] * 40


def test_dag_stays_near_the_training_values_on_a_very_long_chain(fitted, chains, featurize):
    _, y = chains
    (prediction,) = fitted["dag"].predict(featurize(["C" * 300]))
    assert abs(prediction - (y.min() + y.max()) / 2) <= np.ptp(y)


def test_the_prediction_is_linear_in_the_embedding(fitted, strangers):
    model = fitted["graphconv"]
    readout = model.fitted_network(strangers).readout
    embeddings = model.embed(strangers)
    assert embeddings.shape == (len(strangers), 2 * 16)
    scaled = readout(embeddings).numpy()[:, 0] * model.scale_ + model.centre_
    assert scaled == pytest.approx(model.predict(strangers), abs=1e-4)


def test_atom_gradients_follow_rdkits_order(fitted, featurize):
    (forward, _, backward) = fitted["graphconv"].atom_gradients(featurize(["OCCN", "C", "NCCO"]))
    for one, other in zip(forward, backward, strict=True):
        assert one.shape == (4, 24)
        np.testing.assert_allclose(one, other[::-1], atol=1e-5)
        assert not np.allclose(one, other, atol=1e-3)


def test_atom_gradients_match_a_finite_difference(fitted, featurize):
    model, X = fitted["graphconv"], featurize(["OCC(N)c1ccccc1Cl"])
    ((activations, gradients),) = model.atom_gradients(X)
    predictions = []
    for factor in (0.999, 1.001):  # ReLU passes a factor on its weights through to its output
        network = model.fitted_network(X)
        for weight in network.convolutions[-1].weights:
            weight.assign(weight * factor)
        predictions.append(float(network(next(model.batches(X)))[0]) * model.scale_)
    slope = (predictions[1] - predictions[0]) / 0.002
    assert (activations * gradients).sum() == pytest.approx(slope, rel=0.02)


def test_mpnn_sends_no_message_back_along_its_own_bond(featurize):
    X, model = featurize(["CO", "CCO"]).of_kind("graph"), MPNN()
    model.adapt(X)
    batch, network = next(model.batches(X)), model.new_network()
    methanol, ethanol = network(batch).numpy()
    network.depth = 1
    unpassed_methanol, unpassed_ethanol = network(batch).numpy()
    assert methanol == pytest.approx(unpassed_methanol, abs=1e-6)
    assert ethanol != pytest.approx(unpassed_ethanol, abs=1e-6)
