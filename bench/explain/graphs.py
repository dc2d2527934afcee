"""Inside a graph convolution model: its atom maps and its embedding (Sivaraman et al., 2.7).

Any model with `atom_gradients(X)` gets the first, and any with `embed(X)` the second.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from bench.analysis.maps import principal_axes
from bench.analysis.study import axis_label, sample
from bench.analysis.ward import clustered
from bench.chem.parse import parse_smiles
from bench.explain.examples import as_new_molecules
from bench.features import Array, Features
from bench.prediction.fitted import Fitted
from bench.reports.drawing import Drawing
from bench.reports.report import COLOURS, Report, legend_above
from bench.runs.restore import FittedRun
from bench.runs.training import examples

_EMBEDDED = 3000


def grad_cam(activations: Array, gradients: Array) -> Array:
    """The paper's equation 1, scaled to unit length. Both arguments are (atom, channel)."""
    weights = activations @ gradients.mean(axis=0)
    return np.asarray(weights / (np.linalg.norm(weights) or 1))


def _offers(fitted: Fitted, method: str) -> bool:
    return hasattr(fitted.estimator, method)


def _call(fitted: Fitted, method: str, X: Features) -> Any:
    return getattr(fitted.estimator, method)(X)


def add_atom_maps(report: Report, run: FittedRun, smiles: list[str]) -> None:
    report.section("Atom maps")
    if not run.model.ask(_offers, "atom_gradients"):
        return report.not_applicable("Grad-CAM needs a graph convolution model")
    X, failures = run.model.featurize(as_new_molecules(smiles))
    if failures:
        report.text(f"Left out, for want of features: {examples(failures)}.")
    if not len(X):
        return
    predictions = run.model.ask(Fitted.predict, X)["prediction"]
    layers = run.model.ask(_call, "atom_gradients", X)
    drawings, atoms = [], []
    for text, prediction, layer in zip(X.rows["smiles"], predictions, layers, strict=True):
        weights = grad_cam(*layer)
        caption = f"Predicted {prediction:.4g} {run.record.task.unit}"
        drawings.append(Drawing(text, caption, weights))
        atoms += [
            (text, atom.GetIdx(), atom.GetSymbol(), weight)
            for atom, weight in zip(parse_smiles(text).GetAtoms(), weights, strict=True)
        ]
    caption = (
        "Grad-CAM at the last convolution. Red atoms raise the prediction and blue atoms lower it; "
        "each stands for its neighbourhood as well. Every map has its own scale, so compare "
        "atoms within a molecule and not between molecules. The method averages gradients over "
        "the molecule, and can miss an atom that matters: check it against the counterfactuals."
    )
    table = pd.DataFrame(atoms, columns=["smiles", "atom", "element", "weight"])
    report.molecules(caption, drawings, ("atom-maps", table))


def add_embedding(report: Report, run: FittedRun, seed: int) -> None:
    report.section("Embedding")
    if not run.model.ask(_offers, "embed"):
        return report.not_applicable("this model offers no learned embedding")
    X, _ = run.training_data()
    if len(X) < 3:
        return report.not_applicable("two principal components need three molecules")
    rows = clustered(run.fit.train.rows, seed)
    rows = sample(rows[rows.index.isin(X.rows.index)], _EMBEDDED, seed)
    vectors = run.model.ask(_call, "embed", X[X.rows.index.get_indexer(rows.index)])
    pca = PCA(2, random_state=seed)
    x, y = pca.fit_transform(vectors).T
    variance = pca.explained_variance_ratio_.tolist()
    table = rows[["smiles", "value", "cluster"]].assign(pca_1=x, pca_2=y).reset_index(names="id")
    part = "all" if len(rows) == len(X) else f"a seeded sample of {len(rows):,} of the"
    report.text(f"PCA of the layer before the output, for {part} {len(X):,} training molecules.")
    size = np.clip(300 / np.sqrt(len(rows)), 5, 30)
    with report.figure("embedding", "Coloured by the measured value.", table, 4.4) as axes:
        points = axes.scatter(x, y, size, table["value"], linewidths=0)
        axes.figure.colorbar(points, location="top", label=axis_label(run.record.task), aspect=40)
        principal_axes(axes, variance)
    caption = "Coloured by Ward cluster of the structures. A number marks each cluster's centre."
    with report.figure("embedding-clusters", caption, "embedding", 4.4) as axes:
        axes.scatter(x, y, size, np.take(COLOURS, table["cluster"] - 1), linewidths=0, alpha=0.6)
        for cluster, (left, up) in table.groupby("cluster")[["pca_1", "pca_2"]].mean().iterrows():
            ring = {"boxstyle": "circle", "fc": "white", "ec": COLOURS[cluster - 1], "lw": 2.5}
            axes.text(left, up, str(cluster), ha="center", va="center", size=9, bbox=ring)
            axes.scatter([], [], color=COLOURS[cluster - 1], label=str(cluster))
        legend_above(axes)
        principal_axes(axes, variance)
