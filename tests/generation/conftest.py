from itertools import product

import pandas as pd
import pytest

from bench.dataset import Benchmark, Dataset, TaskInfo


@pytest.fixture(scope="session")
def chains():
    """A made-up task that a tiny network can learn: ten for each atom of a chain."""
    rows = [
        (f"{start}{'C' * length}{end}", 10.0 * length)
        for length, start, end in product(range(1, 15), ["C", "F", "Cl", "Br"], ["N", "O", "S"])
    ]
    frame = pd.DataFrame(rows, columns=["smiles", "value"])
    return frame.set_axis(pd.Index([f"m{n}" for n in frame.index], name="id"))


@pytest.fixture(scope="session")
def tiny():
    """Overrides of the small preset."""
    sizes = {"embedding": 8, "encoder_units": 16, "decoder_units": 32, "head_units": 16}
    schedule = {"epochs": 20, "batch_size": 32, "learning_rate": 0.02, "learning_rate_cycle": 20}
    return sizes | schedule | {"latent": 4, "max_tokens": 30}


@pytest.fixture
def benchmark_of():
    def make(train, test_smiles):
        task = TaskInfo(name="t", title="T", quantity="size", unit="u", tolerance=1)
        test = pd.DataFrame({"smiles": test_smiles, "value": 1.0}).rename(index="t{}".format)
        return Benchmark(task, Dataset("a", "A", train), Dataset("b", "B", test))

    return make
