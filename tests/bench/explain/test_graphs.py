from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from bench.explain.graphs import add_atom_maps, add_embedding, grad_cam
from bench.reports.report import Report
from bench.runs.restore import benchmark_of, restore

needs_deep = pytest.mark.skipif(not find_spec("deepchem"), reason="needs the deep extra")


def test_grad_cam_weights_each_channel_by_its_mean_gradient():
    activations = np.array([[1.0, 0.0], [0.0, 2.0]])
    gradients = np.array([[6.0, -1.0], [0.0, -3.0]])
    assert grad_cam(activations, gradients) == pytest.approx([0.6, -0.8])


@pytest.fixture(scope="module")
def fitted(results, run):
    settings = {
        "graph_conv_layers": "[32]",
        "dense_layer_size": 32,
        "batch_size": 50,
        "dropout": 0.2,  # without it the maps are far noisier
        "epochs": 60,
        "learning_rate": 0.005,
    }
    return restore(
        run("model=graphconv", *(f"model.{k}={v}" for k, v in settings.items())), results
    )


@pytest.fixture
def report(tmp_path):
    return Report(tmp_path, kind="explanation", title="", task="")


@needs_deep
def test_grad_cam_finds_the_atoms_that_make_the_target(fitted, report):
    unseen = [s for s in benchmark_of(fitted).test.rows["smiles"] if "Cl" in s and "O" in s]
    add_atom_maps(report, fitted, unseen)
    atoms = pd.read_csv(report.write().with_name("atom-maps.csv"))
    by_element = atoms.groupby("element")["weight"].mean().sort_values()
    assert (by_element.index[0], by_element.index[-1]) == ("O", "Cl")
    assert by_element["O"] < 0 < by_element["Cl"]
    weights = atoms.groupby("smiles")["weight"]
    reddest, bluest = (atoms.loc[at, "element"] for at in (weights.idxmax(), weights.idxmin()))
    assert len(reddest) > 50
    assert (reddest == "Cl").mean() > 0.75  # by chance, about one in ten
    assert (bluest == "O").mean() > 0.75


@needs_deep
def test_each_point_of_the_embedding_is_its_molecules(fitted, report):
    add_embedding(report, fitted, 0)
    points = pd.read_csv(report.write().with_name("embedding.csv"), dtype={"id": str})
    X, y = fitted.training_data()
    points = points.set_index("id").loc[X.rows.index]
    expected = PCA(2).fit_transform(fitted.model.ask(lambda parts: parts.estimator.embed(X)))
    assert points[["pca_1", "pca_2"]].to_numpy() == pytest.approx(expected, abs=1e-2)
    assert list(points["value"]) == list(y)
    assert points["cluster"].nunique() == 7
