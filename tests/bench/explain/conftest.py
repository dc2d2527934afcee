"""A made-up task whose answer is known: each chlorine adds 2, and each hydroxyl takes 2 away."""

import random

import pandas as pd
import pytest
from rdkit import Chem

from bench.cli import main
from bench.runs import jobs

ENDS = ["C", "C", "Cl", "O", "F", "N"]
LINKS = ["C", "C", "C", "CC", "C(C)", "c1ccc(cc1)", "C1CC(C1)", "C(Cl)", "C(O)", "C(F)", "C(N)"]


def chain(rng):
    middle = "".join(rng.choices(LINKS, k=rng.randint(2, 5)))
    return Chem.CanonSmiles(f"{rng.choice(ENDS)}C{middle}C{rng.choice(ENDS)}")


@pytest.fixture(scope="session")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chlorine")
    rng = random.Random(0)
    smiles = pd.Series([chain(rng) for _ in range(900)]).drop_duplicates()
    value = 2 * smiles.str.count("Cl") - 2 * smiles.str.count("O")
    pd.DataFrame({"smiles": smiles, "value": value}).to_csv(folder / "data.csv", index=False)
    options = ["--name", "chlorine", "--target", "value", "--unit", "points", "--keep-unit"]
    assert main(["data", "add", str(folder / "data.csv"), *options]) == 0
    return folder / "results"


@pytest.fixture(scope="session")
def run(results):
    """Runs with these overrides, and gives the run's id."""

    def finished(*overrides):
        outcome = jobs.run(["task=chlorine", *overrides, f"results={results}"])
        assert outcome.run_id, outcome.reason
        return outcome.run_id

    return finished
