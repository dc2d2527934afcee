"""`bench predict solubility` against `chemprop predict` with one model, as whole processes."""

import subprocess
import sys

import pandas as pd
import pytest

from bench import catalog

pytestmark = pytest.mark.public_data


@pytest.fixture(scope="module")
def chemprop(tmp_path_factory, program):
    """The command that predicts. A model of the default size is as slow however it was trained."""
    folder, command = tmp_path_factory.mktemp("chemprop"), program("chemprop", "chemprop")
    rows = catalog.load_benchmark("solubility_tight", "d300").train.rows
    rows[["smiles", "value"]].to_csv(folder / "train.csv", index=False)
    train = ["train", "--data-path", "train.csv", "--output-dir", ".", "--epochs", "3"]
    subprocess.run([command, *train, "--accelerator", "cpu"], cwd=folder, check=True)
    return [command, "predict", "--model-paths", folder / "model_0/best.pt", "--accelerator", "cpu"]


@pytest.mark.parametrize("count", [1, 10_000, 100_000], ids="{}_rows".format)
def test_predict_against_chemprop(
    count, compare, benchmark, chemprop, varied, peak_bytes, tmp_path
):
    """The models differ, so their values do. Ours also gives intervals and nearest neighbours."""
    smiles = varied(count)
    smiles.to_frame("smiles").to_csv(tmp_path / "in.csv", index=False)
    predict = [sys.executable, "-m", "bench", "predict", "solubility"]
    peak_bytes([*predict, "--molecule", "CCO"])  # compiles, once for an installation
    ours, theirs = compare(
        lambda: peak_bytes([*predict, "in.csv", "--out", "ours.csv"]),
        lambda: peak_bytes([*chemprop, "-i", "in.csv", "-o", "theirs.csv"]),
    )
    benchmark.extra_info.update(peak_gb=ours / 1e9, peer_peak_gb=theirs / 1e9)
    out = pd.read_csv(tmp_path / "ours.csv")
    assert list(out["smiles"]) == list(smiles) and out["lower"].notna().mean() > 0.99
    assert len(pd.read_csv(tmp_path / "theirs.csv")) == count
    assert ours < 1.5e9
