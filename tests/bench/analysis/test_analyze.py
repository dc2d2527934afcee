"""The whole command, on sets that a user adds."""

import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem, DataStructs
from rdkit.Chem import rdFingerprintGenerator

from bench import add_data, catalog
from bench.analysis.distributions import add_distributions
from bench.analysis.network import network
from bench.analysis.study import Study
from bench.cli import main
from bench.reports.report import Report

CORES = ["c1ccccc1", "c1ccncc1", "C1CCCCC1", "c1ccsc1", "c1ccc2ccccc2c1"]
SMILES = [f"{g}{'C' * n}{c}" for c, g, n in product(CORES, ["O", "N", "Cl", "N#C"], range(1, 7))]
NOISE = 0.3


def analyze_own(folder, name, rows):
    rows.to_csv(folder / "data.csv", index=False)
    added = ["--name", name, "--target", "value", "--unit", "<i>units</i>", "--keep-unit"]
    assert main(["data", "add", str(folder / "data.csv"), *added]) == 0
    assert main(["analyze", "--task", name, "--results", str(folder)]) == 0
    return folder / "reports" / f"data-{name}-{name}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    rows = pd.DataFrame({"smiles": SMILES * 3})
    noise = np.random.default_rng(0).normal(0, NOISE, len(rows))
    rows["value"] = rows["smiles"].str.count("C") + noise
    return analyze_own(tmp_path_factory.mktemp("own"), "chains", rows)


def table(folder, name):
    return pd.read_csv(folder / f"{name}.csv", dtype={"id": str, "a": str, "b": str})


def test_the_report_is_where_the_leaderboard_looks(folder):
    manifest = json.loads((folder / "report.json").read_text())
    assert (manifest["kind"], manifest["task"], manifest["run_id"]) == ("analysis", "chains", None)
    figures = {"value", "tsne-1", "pca-1", "pairs-1", "network", "ward-classes", "replicates"}
    assert figures <= {path.stem for path in folder.glob("*.png")}
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;units" in page and "<i>" not in page


def test_neighbours_and_links_are_rdkits(folder):
    benchmark = catalog.load_benchmark("chains")
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=2048)
    train, test = (
        {
            id_: morgan.GetFingerprint(Chem.MolFromSmiles(s))
            for id_, s in data.rows["smiles"].items()
        }
        for data in (benchmark.train, benchmark.test)
    )
    nearest = {i: max(DataStructs.BulkTanimotoSimilarity(test[i], [*train.values()])) for i in test}
    assert dict(table(folder, "nearest-1")[["id", "similarity"]].values) == pytest.approx(nearest)
    both = train | test
    links = {
        frozenset((a, b))
        for a, b in product(both, both)
        if a != b and DataStructs.TanimotoSimilarity(both[a], both[b]) >= 0.5
    }
    assert set(map(frozenset, table(folder, "links")[["a", "b"]].values)) == links


def test_scaffolds_are_counted_and_shared(folder):
    scaffolds = table(folder, "scaffolds").set_index("scaffold smiles")
    assert dict(scaffolds.sum(axis=1)) == {Chem.CanonSmiles(core): 24 for core in CORES}
    assert table(folder, "scaffolds-shared")["% of test molecules on one"].item() == 100


def test_clusters_cover_the_training_set(folder):
    train = catalog.load_benchmark("chains").train.rows
    members = table(folder, "ward-members").set_index("id")
    clusters = table(folder, "ward-clusters").set_index("cluster")
    assert len(clusters) == 7
    assert clusters["size"].sum() == len(train)
    means = train["value"].groupby(members["cluster"]).mean()
    assert list(clusters["mean"]) == pytest.approx(list(means))


def test_replicates_give_the_noise_that_was_put_in(folder):
    noise = table(folder, "noise").set_index("from").loc["replicates"]
    assert noise["low"] < NOISE < noise["high"] < noise["low"] + 0.1


def test_a_tiny_set_without_rings_or_replicates_says_what_does_not_apply(tmp_path):
    rows = pd.DataFrame({"smiles": ["C" * n + "O" for n in range(1, 13)], "value": range(12)})
    page = (analyze_own(tmp_path, "tiny", rows) / "index.html").read_text(encoding="utf-8")
    for reason in ("no molecule has a ring", "too few to cluster", "no repeated measurements"):
        assert reason in page


def test_an_unknown_task_is_bad_input(tmp_path, capsys):
    assert main(["analyze", "--task", "melting", "--results", str(tmp_path)]) == 2
    assert "Did you mean" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_lone_molecules_of_the_network_stand_in_no_grid():
    lone = ["C", "O", "N", "S", "Cl", "Br", "I", "F", "P", "B"]
    nodes, _ = network(pd.DataFrame({"smiles": [*SMILES[:6], *lone]}), 0)
    alone = nodes[nodes["links"] == 0]
    assert alone["x"].round(2).nunique() == alone["y"].round(2).nunique() == len(alone) > 5


def test_values_are_drawn_in_the_given_unit_and_bounds_as_bounds(tmp_path):
    values = [f"{'<' * (n % 5 == 0)}{10 + n}" for n in range(40)]
    add_data(pd.DataFrame({"smiles": SMILES[:40], "s": values}), "given", target="s", unit="ug/mL")
    report = Report(tmp_path, kind="analysis", title="", task="given")
    add_distributions(report, Study.load("given", [], 0))
    assert "(µg/mL)" in report.write().read_text(encoding="utf-8")
    assert sorted(table(tmp_path, "value")["value"]) == pytest.approx(range(10, 50))
    assert table(tmp_path, "sets")["bounds"].sum() == 8
