"""One epoch of `dag` against one of DeepChem's DAGModel, from the same weights."""

import numpy as np
import pytest

from bench import catalog
from bench.featurizing import featurize

SAMPLE = 200  # molecules of D2999, drawn with seed 0: two batches. All would take DeepChem minutes.


@pytest.mark.public_data
def test_dag_epoch(compare, benchmark):
    from bench.baselines.deep import require, seed_everything
    from bench.baselines.models.dag import DAG
    from bench.baselines.models.neural import Trainer
    from bench.baselines.models.subtrees import neighbour_lists

    dc = require("deepchem")
    train = catalog.load_benchmark("solubility_tight", "d2999").train
    X, _ = featurize(catalog.featurizer_configs(["graph"]), train.inputs)
    model = DAG()
    model.adapt(X)  # max_atoms is that of the whole set
    sample = X[np.random.default_rng(0).permutation(len(X))[:SAMPLE]]
    y = train.rows.value[sample.rows.index].to_numpy(np.float32)
    y = (y - y.mean()) / y.std()

    seed_everything(0)
    ours = Trainer(model, model.encode(sample), np.stack([y, y], axis=1))
    graphs = sample.blocks[0].values
    molecules = [dc.feat.mol_graphs.ConvMol(g.atoms * 1.0, neighbour_lists(g)) for g in graphs]
    dataset = dc.data.NumpyDataset(np.array(molecules), y)
    dataset = dc.trans.DAGTransformer(model.max_atoms_).transform(dataset)
    stock = dc.models.DAGModel(1, model.max_atoms_, mode="regression", batch_size=model.batch_size)
    stock.model.set_weights(ours.network.get_weights())

    def our_epoch():
        ours.run_epoch(np.random.default_rng(0))

    def their_epoch():
        stock.fit(dataset, nb_epoch=1, checkpoint_interval=0)

    our_epoch(), their_epoch()  # neither is timed while it compiles
    compare(our_epoch, their_epoch)
    benchmark.extra_info.update(molecules=SAMPLE, max_atoms=model.max_atoms_)

    ours.network.set_weights(stock.model.get_weights())
    outputs = np.concatenate([ours.network(batch) for batch in model.batches(sample)])
    np.testing.assert_allclose(outputs, stock.predict(dataset).ravel(), rtol=1e-4, atol=1e-4)
    assert benchmark.extra_info["times_faster"] >= 10
