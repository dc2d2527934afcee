import numpy as np
import pandas as pd
import pytest

from bench import catalog, featurizing
from bench.baselines.models.gse import GeneralSolubilityEquation


def test_gse_follows_its_equation_and_refuses_a_molecule_without_a_melting_point():
    rows = pd.DataFrame(
        {
            "smiles": ["c1ccc2ccccc2c1", "c1ccccc1", "CCO"],
            "melting_point": [353.15, 278.65, np.nan],
        },
        ["naphthalene", "benzene", "ethanol"],
    )
    configs = catalog.plain(catalog.compose(["model=gse"]).model.features)
    features, failures = featurizing.featurize(configs, rows)
    assert failures == {"ethanol": "supplied: no melting point is supplied"}
    expected = [0.5 - 0.55 - 2.8398, 0.5 - 1.6866]  # benzene is a liquid
    assert GeneralSolubilityEquation().predict(features) == pytest.approx(expected, abs=1e-5)
