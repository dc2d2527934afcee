"""What every model in conf/model must do, on a small made-up task."""

import pickle
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import bench
from bench import catalog, featurizing
from bench.prediction import estimators
from bench.prediction.domain import Domain
from bench.prediction.model import SavedModel
from bench.runs import space
from bench.runs.recipe import Recipe
from bench.runs.training import Training

TOY = Path(__file__).parents[2] / "fixtures" / "toy"
# Methane, a salt and cyclosporine A: none is like the training molecules.
AWKWARD = [
    "C",
    "CCCC(=O)[O-].[Na+]",
    "CCC1C(=O)N(CC(=O)N(C(C(=O)NC(C(=O)N(C(C(=O)NC(C(=O)NC(C(=O)N(C(C(=O)N(C(C(=O)N(C(C(=O)N(C(C(=O)"
    "N1)C(C(C)CC=CC)O)C)C(C)C)C)CC(C)C)C)CC(C)C)C)C)C)CC(C)C)C)C(C)C)CC(C)C)C)C",
]


# A recipe for particular tasks is a setting of one of these, with features that only they have.
# Outside programs and the shipped models have tests of their own.
MODELS = [
    name
    for name in catalog.names("model")
    if not {"only_for", "predict_command", "shipped"}
    & set(catalog.compose([f"model={name}"]).model)
]


@pytest.mark.parametrize("name", MODELS)
def test_model_conforms(name, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(TOY)
    recipe = Recipe.compose(["task=toy", f"model={name}"], TOY)
    if "max_held_out" in recipe.config["model"]:
        recipe.config["model"]["max_held_out"] = 10  # each fold costs a fit of each member
    benchmark = recipe.benchmark()
    fit = Training(recipe, benchmark.train)
    rows = pd.concat([benchmark.test.inputs, pd.DataFrame({"smiles": AWKWARD}, list("xyz"))])
    new, failures = featurizing.featurize(fit.featurizers, rows.assign(melting_point=300.0))
    assert not failures

    def fitted():
        return estimators.fit(clone(estimators.new_model(fit.plan)), fit.X, fit.y, 0)

    before = fit.X.matrix()
    model = fitted()
    predictions = estimators.predict(model, new)
    np.testing.assert_array_equal(fit.X.matrix(), before)
    assert list(predictions) == ["prediction", "std"][: 1 + model.gives_std]
    assert (predictions.get("std", 1) > np.zeros(len(new))).all()

    measured = benchmark.test.rows["value"]
    rmse = np.sqrt(np.mean((predictions["prediction"][measured.index] - measured) ** 2))
    assert rmse < measured.std() * (1.1 if name == "mean" else 0.85)

    for same in (fitted(), pickle.loads(pickle.dumps(model))):
        np.testing.assert_allclose(estimators.predict(same, new), predictions, atol=1e-6)
    for some in ([3], [25, 1, 24]):
        alone = estimators.predict(model, new[np.array(some)])
        np.testing.assert_allclose(alone, predictions.iloc[some], atol=1e-4, rtol=1e-4)

    searched = recipe.config["model"].get("space", {})
    space.check_space(searched, "tpe")
    assert set(searched) <= set(model.get_params())

    check_saved(model, fit, benchmark.task, rows["smiles"], predictions["prediction"], tmp_path)


def check_saved(estimator, fit, task, smiles, expected, folder):
    """The file has no pickle or training structure, and predicts and explains without trust."""
    training = fit.train.rows["smiles"]
    task = task.model_copy(update={"supplies": {"melting_point": "K"}})
    model = SavedModel.of(
        estimator, name="any", task=task, featurizers=fit.featurizers, training=training
    )
    molecules = pd.DataFrame({"smiles": smiles, "melting_point_K": 300.0})
    X, _ = model.featurize(fit.train.inputs.assign(melting_point=300.0))
    path = replace(model, domain=Domain.of(training, X, None)).save(folder / "model.qspr")
    with zipfile.ZipFile(path) as archive:
        assert not [name for name in archive.namelist() if name.endswith(".pickle")]
        content = b"".join(map(archive.read, archive.namelist()))
    assert not [text for text in training if text.encode() in content]
    loaded = bench.load_model(path)
    assert len(loaded.about.known) == 3
    np.testing.assert_allclose(loaded.predict(molecules)["prediction"], expected, atol=1e-6)
    sums = loaded.explain(molecules[:2])["contribution"].groupby(level=0, sort=False).sum()
    np.testing.assert_allclose(sums, expected[:2], atol=1e-4)
