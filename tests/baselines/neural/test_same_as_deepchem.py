"""Given the same weights, each network gives what DeepChem's own model gives."""

import numpy as np
import pytest
from rdkit import Chem

from bench.baselines.deep import keras, require, seed_everything, tf
from bench.baselines.models.atom_pairs import find_pairs, pair_features
from bench.baselines.models.dag import DAG
from bench.baselines.models.graphconv import GraphConv
from bench.baselines.models.subtrees import neighbour_lists
from bench.baselines.models.weave import Weave, fuzzy_histograms

dc = require("deepchem")
pytestmark = pytest.mark.filterwarnings("ignore:The initializer TruncatedNormal is unseeded")


def randomize(network):
    """Move every weight, so that biases and batch statistics take part in the comparison."""
    rng = np.random.default_rng(0)
    for weight in network.weights:
        weight.assign_add(rng.uniform(0, 0.2, weight.shape) * (len(weight.shape) == 1))


def built(model, X):
    seed_everything(0)
    model.adapt(X)
    network, batch = model.new_network(), model.collate(model.encode(X))
    network(batch)
    return network, batch


def stock_inputs(stock, molecules):
    dataset = dc.data.NumpyDataset(np.array(molecules, object))
    inputs, _, _ = next(stock.default_generator(dataset, mode="predict", pad_batches=False))
    return [tf.constant(x, tf.float32 if x.dtype == float else None) for x in map(np.array, inputs)]


def assert_close(ours, theirs):
    theirs = np.reshape(theirs, np.shape(ours))
    assert theirs.std() > 1e-3
    np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4 * theirs.std())


@pytest.fixture(scope="module")
def mols(awkward):
    return [Chem.MolFromSmiles(text) for text in awkward.values()]


def test_atom_and_pair_features(featurize, awkward, mols):
    graphs = featurize(list(awkward.values())).blocks[0].values
    for graph, theirs in zip(graphs, dc.feat.WeaveFeaturizer().featurize(mols), strict=True):
        pairs = find_pairs(graph)
        np.testing.assert_array_equal(graph.atoms, theirs.get_atom_features())
        np.testing.assert_array_equal(pairs.ends, theirs.get_pair_edges().T)
        np.testing.assert_array_equal(pair_features(pairs.codes), theirs.get_pair_features())


def test_graphconv(featurize, awkward, mols):
    network, batch = built(GraphConv(graph_conv_layers=[16, 8]), featurize(list(awkward.values())))
    randomize(network)
    stock = dc.models.GraphConvModel(1, [16, 8], mode="regression", batch_size=len(mols))
    inputs = stock_inputs(stock, dc.feat.ConvMolFeaturizer().featurize(mols))
    stock.model(inputs)
    theirs = stock.model.trainable_weights + stock.model.non_trainable_weights
    for weight, value in zip(theirs, network.get_weights(), strict=True):
        weight.assign(value)
    for training in (False, True):
        _, embeddings, outputs = network.stages(batch, training)
        their_outputs, their_embeddings = stock.model(inputs, training=training)
        assert_close(outputs, their_outputs)
        assert_close(embeddings, their_embeddings)


def test_weave(featurize, awkward, mols):
    model = Weave(n_hidden=20, fully_connected_layer_sizes=[40, 10], dropout=0.0)
    network, batch = built(model, featurize(list(awkward.values())))
    for _ in range(40):  # until the stored statistics are those of the batch
        network(batch, training=True)
    stock = dc.models.WeaveModel(
        1, n_hidden=20, fully_connected_layer_sizes=[40, 10], dropouts=0.0, mode="regression"
    )
    ours = [*network.weaves, network.final_convolution, network.final_norm, *network.head]
    theirs = [layer for layer in stock.model.layers if layer.weights]
    for mine, their in zip([layer for layer in ours if layer.weights], theirs, strict=True):
        copy_weights(mine, their)
    inputs = stock_inputs(stock, dc.feat.WeaveFeaturizer().featurize(mols))
    inputs[:2] = [tf.cast(features, tf.float32) for features in inputs[:2]]
    assert_close(network(batch), stock.model(inputs))


def copy_weights(source, target):
    """By name, as DeepChem's layers also hold weights that never reach its output."""
    for name, value in vars(source).items():
        if isinstance(value, tf.Variable):
            getattr(target, name).assign(value)
        elif isinstance(value, keras.layers.Layer):
            copy_weights(value, getattr(target, name))


@pytest.fixture
def double_precision():
    keras.backend.set_floatx("float64")
    yield
    keras.backend.set_floatx("float32")


def test_weave_by_kind_of_pair_has_the_batch_statistics_of_all_pairs(
    featurize, awkward, mols, double_precision
):
    model = Weave()
    _, atoms, pairs, *layout = model.collate(model.encode(featurize(list(awkward.values()))))
    weave_mols = dc.feat.WeaveFeaturizer().featurize(mols)
    *features, first_atom, _, ends = dc.models.WeaveModel.compute_features_on_batch(
        None, weave_mols
    )
    their_atoms, their_pairs = (tf.cast(values, tf.float64) for values in features)
    for layer in model.new_network().weaves:
        stock = dc.models.layers.WeaveLayer.from_config(layer.get_config())
        ours, theirs = [atoms, pairs, *layout], [their_atoms, their_pairs, first_atom, ends]
        layer(ours), stock(theirs)
        randomize(layer)
        stock.set_weights(layer.get_weights())
        atoms, pairs = layer(ours, training=True)
        their_atoms, their_pairs = stock(theirs, training=True)
        np.testing.assert_allclose(atoms, their_atoms, atol=1e-9)
    assert np.std(atoms) > 0.1


def test_weave_histogram_is_finite_where_deepchems_is_not():
    values, molecule = tf.constant([[0.3], [8.0]]), tf.constant([0, 1])
    theirs = dc.models.layers.WeaveGather(2, n_input=1)([values, molecule]).numpy()
    ours = fuzzy_histograms(values, molecule).numpy()
    assert_close(ours[0], theirs[0])
    assert np.isnan(theirs[1]).all()
    assert ours[1] == pytest.approx([0] * 10 + [1])


def stock_dag_outputs(X, max_atoms, weights):
    graphs = X.blocks[0].values
    molecules = [dc.feat.mol_graphs.ConvMol(g.atoms * 1.0, neighbour_lists(g)) for g in graphs]
    for molecule in molecules:
        molecule.parents = dc.trans.DAGTransformer(max_atoms).UG_to_DAG(molecule)
    stock = dc.models.DAGModel(1, max_atoms, mode="regression", batch_size=len(molecules))
    stock.model.set_weights(weights)
    return stock.model(stock_inputs(stock, molecules)[:-1])


def test_dag(featurize, awkward):
    # A lone ion has its own test, and the speed suite compares large molecules.
    X = featurize(
        [s for name, s in awkward.items() if name not in ("sodium acetate", "cyclosporine")]
    )
    model = DAG(max_atoms=12)
    network, batch = built(model, X)
    randomize(network)
    assert model.max_atoms_ == 23
    assert_close(network(batch), stock_dag_outputs(X, 23, network.get_weights()))


def test_dag_on_a_larger_molecule_is_deepchems_with_zeros_for_the_further_weights(
    featurize, awkward
):
    model = DAG(max_atoms=11)
    network, _ = built(model, featurize(["CCO"]))
    randomize(network)
    X = featurize([awkward["steroid"], awkward["caffeine"]])
    first, *others = network.get_weights()
    widened = np.pad(first, [(0, (23 - 11) * model.n_graph_feat), (0, 0)])
    assert_close(network(next(model.batches(X))), stock_dag_outputs(X, 23, [widened, *others]))


def test_dag_reads_a_lone_ion_which_deepchems_does_not(featurize):
    X = featurize(["CC(=O)[O-].[Na+]", "CC(=O)[O-].[K+]"])
    network, batch = built(DAG(max_atoms=11), X)
    sodium, potassium = stock_dag_outputs(X, 11, network.get_weights()).numpy().ravel()
    assert sodium == pytest.approx(potassium)
    sodium, potassium = network(batch).numpy()
    assert sodium != pytest.approx(potassium, abs=1e-4)
