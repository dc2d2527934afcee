from itertools import product

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem
from rdkit.Chem import Crippen

from bench.cli import main
from bench.runs import jobs

CORES = ["c1ccc({})cc1", "c1cnc({})cc1", "C1CCC({})CC1", "c1cc({})sc1", "C1CC({})OC1"]
GROUPS = ["O", "N", "Cl", "Br", "F", "S", "C#N", "C(=O)O", "C(N)=O", "OC"]


@pytest.fixture(scope="module")
def measured():
    """1,000 made-up melting points in °C, with heavy-tailed noise."""
    parts = product(CORES, GROUPS, ["O", "N", "F", "Cl", "CO"], range(1, 5))
    smiles = [f"{head}{'C' * n}{core.format(group)}" for core, group, head, n in parts]
    log_p = np.array([Crippen.MolLogP(Chem.MolFromSmiles(text)) for text in smiles])
    noise = 4 * np.random.default_rng(0).standard_t(4, len(smiles))
    ids = [f"{number:04}" for number in range(len(smiles))]
    return pd.DataFrame({"id": ids, "smiles": smiles, "mp": (150 - 20 * log_p + noise).round(1)})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One working folder for a module's tests, since each change of it restarts the workers."""
    path = tmp_path_factory.mktemp("work")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCH_DATA", str(path / "data"))
        patch.chdir(path)
        yield path


@pytest.fixture(scope="module")
def run(folder):
    """Runs with these overrides, on fingerprints unless they say otherwise."""

    def finished(task, *overrides, config_dir=None):
        outcome = jobs.run([f"task={task}", "featurizer=ecfp", *overrides], config_dir)
        assert outcome.run_id, outcome.reason
        return outcome

    return finished


@pytest.fixture(scope="module")
def register(folder):
    def added(frame, name, *options):
        frame.to_csv("rows.csv", index=False)
        words = ["data", "add", "rows.csv", "--name", name, "--target", "mp", "--unit", "C"]
        assert main([*words, *options]) == 0

    return added


@pytest.fixture(scope="module")
def forest(measured, register, run):
    register(measured, "made_up", "--test-fraction", "0.5")
    return run("made_up", "model=rf", "model.n_estimators=20")
