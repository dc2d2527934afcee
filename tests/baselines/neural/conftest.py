import importlib.util

import numpy as np
import pandas as pd
import pytest
from rdkit import Chem

from bench.baselines.featurizers.graph import GraphFeaturizer
from bench.features import Block, Features

if not importlib.util.find_spec("deepchem"):
    collect_ignore_glob = ["test_*.py"]

CYCLOSPORINE = (
    "CCC1C(=O)N(CC(=O)N(C(C(=O)NC(C(=O)N(C(C(=O)NC(C(=O)NC(C(=O)N(C(C(=O)N(C(C(=O)N(C(C(=O)N(C("
    "C(=O)N1)C(C(C)CC=CC)O)C)C(C)C)C)CC(C)C)C)CC(C)C)C)C)C)CC(C)C)C)C(C)C)CC(C)C)C)C"
)


@pytest.fixture(scope="session")
def featurize():
    """`featurize(smiles)` gives graphs, and a table of element counts."""

    def make(smiles):
        mols = [Chem.MolFromSmiles(text) for text in smiles]
        graphs = np.fromiter(map(GraphFeaturizer().featurize, mols), object, len(mols))
        counts = np.array([graph.atoms[:, :4].sum(0) for graph in graphs], np.float32)
        blocks = (
            Block("graph", "graph", (), graphs),
            Block("counts", "table", tuple("CNOS"), counts.reshape(-1, 4)),
        )
        return Features(pd.DataFrame({"smiles": smiles}), blocks)

    return make


@pytest.fixture(scope="session")
def awkward():
    return {
        "methane": "C",
        "sodium acetate": "CC(=O)[O-].[Na+]",
        "ethanolamine tosylate": "NCCO.Cc1ccc(cc1)S(=O)(=O)O",
        "cyclosporine": CYCLOSPORINE,
        "cubane": "C12C3C4C1C5C2C3C45",
        "caffeine": "Cn1cnc2c1c(=O)n(C)c(=O)n2C",
        "steroid": "CC12CCC3C(CCC4=CC(=O)CCC34C)C1CCC2(O)C#C",
        "sulfur hexafluoride": "FS(F)(F)(F)(F)F",
        "unlisted element": "C[Te]C",
        "radical": "CC1(C)CCCC(C)(C)N1[O]",
        "deuterated": "[2H]C(Cl)(Cl)Cl",
    }


@pytest.fixture(scope="session")
def chains(featurize):
    """60 small molecules, with a label that falls with length and rises with polarity."""
    heads = {"": 0.0, "O": 2.0, "N": 2.5, "OC(=O)": 1.5, "Cl": -0.5, "c1ccccc1": -2.0}
    rows = {head + "C" * n: shift - n / 2 for head, shift in heads.items() for n in range(1, 11)}
    return featurize(list(rows)), np.array(list(rows.values()))
