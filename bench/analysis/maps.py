"""t-SNE and PCA maps of chemical space (Conn et al., Figure 1a)."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from rdkit.Chem import rdFingerprintGenerator
from sklearn.decomposition import PCA
from sklearn.manifold import TSNE

from bench.analysis.study import Study, remembered
from bench.chem.parse import parse_smiles
from bench.chem.similarity import tanimoto
from bench.reports.report import Report, legend_above

_TRAIN_LIMIT, _TEST_LIMIT = 3000, 500
_FEWEST = 5


def coordinates(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, list[float]] | None:
    """Both maps and the variance on each principal axis, or None if the molecules are too few."""
    generator = rdFingerprintGenerator.GetRDKitFPGenerator(fpSize=2048)
    bits = np.array([generator.GetFingerprintAsNumPy(parse_smiles(s)) for s in rows["smiles"]])
    packed = np.packbits(bits, axis=1).view(np.uint64)
    if len(np.unique(packed, axis=0)) < _FEWEST:
        return None
    pca = PCA(2, svd_solver="randomized", random_state=seed)
    principal = pca.fit_transform(bits.astype(np.float32))
    tsne = TSNE(
        perplexity=min(30, (len(rows) - 1) / 3),
        metric="precomputed",
        init=1e-4 * principal / principal[:, 0].std(),  # as scikit-learn's own "pca" start
        max_iter=600,
        random_state=seed,
    )
    points = np.hstack([tsne.fit_transform(1 - tanimoto(packed, packed)), principal])
    table = pd.DataFrame(points, rows["smiles"], ["tsne_1", "tsne_2", "pca_1", "pca_2"])
    return table, pca.explained_variance_ratio_.tolist()


def principal_axes(axes: Axes, variance: list[float]) -> None:
    x, y = (f"Component {n} ({share:.0%} of the variance)" for n, share in enumerate(variance, 1))
    axes.set(xlabel=x, ylabel=y)


def add_maps(report: Report, study: Study) -> None:
    report.section("Maps of chemical space")
    molecules, note = study.sampled(_TRAIN_LIMIT, _TEST_LIMIT)
    mapped = remembered(coordinates, molecules[["smiles"]].drop_duplicates(), study.seed)
    if mapped is None:
        return report.not_applicable(f"a map needs {_FEWEST} molecules that differ")
    report.text(
        "Both maps are of RDKit's path fingerprints; t-SNE uses their Tanimoto distances. "
        f"It keeps neighbours together, but the gaps between its islands mean little. {note}"
    )
    points = molecules.join(mapped[0], on="smiles")
    tests = [test.label for test in study.tests]
    for number, train in enumerate(study.trains, 1):
        for method, title in (("tsne", "t-SNE"), ("pca", "PCA")):
            caption = f"{title} of {train.label} and the test molecules."
            shown = points[points["set"].isin([train.label, *tests])]
            data = shown[["id", "smiles", "set", f"{method}_1", f"{method}_2"]]
            with report.figure(f"{method}-{number}", caption, data, height=4.6) as axes:
                for label, part in shown.groupby("set", sort=False):
                    size = np.clip(250 / np.sqrt(len(part)), 5, 30)
                    x, y = part[f"{method}_1"], part[f"{method}_2"]
                    axes.scatter(x, y, size, label=label, linewidths=0, **study.look(label))
                if method == "pca":
                    principal_axes(axes, mapped[1])
                else:
                    axes.set(xlabel="t-SNE 1", ylabel="t-SNE 2", xticks=[], yticks=[])
                legend_above(axes)
