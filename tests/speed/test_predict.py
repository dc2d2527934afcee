"""100,000 molecules through `bench predict`, with the memory of all its processes together."""

import subprocess
import sys
import time
from contextlib import suppress
from itertools import product

import pandas as pd
import psutil

from bench.runs import jobs

MOLECULES = 100_000
CORES = ["c1cc({})c({})cc1", "c1nc({})c({})cc1", "C1CC({})C({})CC1", "c1c({})c({})sc1"]
GROUPS = ["O", "N", "Cl", "F", "C#N", "C(=O)O", "C(N)=O", "OC", "c2ccccc2", "N2CCOCC2"]


def tree_memory(process):
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def test_a_hundred_thousand_molecules_within_two_gigabytes(compare, benchmark, tmp_path):
    overrides = ["task=melting_open", "featurizer=ecfp", "model=lightgbm", "model.n_estimators=100"]
    run_id = jobs.run([*overrides, f"results={tmp_path / 'results'}"]).run_id
    parts = product(range(1, 4), GROUPS, GROUPS, GROUPS, GROUPS, CORES)
    smiles = [f"C({a})({b}){'C' * n}{core.format(c, d)}" for n, a, b, c, d, core in parts]
    (tmp_path / "in.csv").write_text("\n".join(["smiles", *smiles[:MOLECULES]]))

    def predict():
        command = [sys.executable, "-m", "bench", "predict", run_id, "in.csv", "--out", "out.csv"]
        child, peak = subprocess.Popen(command, cwd=tmp_path), 0
        process = psutil.Process(child.pid)
        while child.poll() is None:
            peak = max(peak, tree_memory(process))
            time.sleep(0.2)
        return child.returncode, peak

    (status, peak), _ = compare(predict)
    benchmark.extra_info["peak_gb"] = peak / 1e9
    out = pd.read_csv(tmp_path / "out.csv")
    assert status == 0 and peak < 2e9
    assert list(out["smiles"]) == smiles[:MOLECULES] and out["lower"].notna().all()
