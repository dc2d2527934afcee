import numpy as np
import pandas as pd
import pytest

from bench.features import Block, Features


@pytest.fixture(scope="session")
def synthetic():
    """`synthetic(n)` gives features, labels with noise of SD 0.2, and the labels without it."""

    def make(n, seed=0):
        rng = np.random.default_rng(seed)
        table = rng.normal(size=(n, 4)).astype(np.float32)
        counts = rng.poisson(0.5, size=(n, 12)).astype(np.uint16)
        truth = np.sin(2 * table[:, 0]) + table[:, 1] + 0.5 * counts[:, 0]
        blocks = (
            Block("table", "table", tuple("abcd"), table),
            Block("counts", "fingerprint", tuple(map(str, range(12))), counts),
        )
        rows = pd.DataFrame({"smiles": "C"}, index=[f"m{number}" for number in range(n)])
        return Features(rows, blocks), truth + rng.normal(0, 0.2, n), truth

    return make
