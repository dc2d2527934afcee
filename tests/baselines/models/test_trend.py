import numpy as np
import pandas as pd
import pytest

from bench.baselines.models.forest import ExtraTrees
from bench.baselines.models.trend import OnTrend
from bench.errors import InputError
from bench.features import Block, Features


def features(values):
    table = np.array(values, np.float32)
    rows = pd.DataFrame({"smiles": ["C"] * len(table)})
    return Features(rows, (Block("made_up", "table", ("logp", "flag"), table),))


def test_trees_on_a_trend_predict_beyond_their_training_values():
    table = np.random.default_rng(0).uniform(size=(300, 2))
    X, y = features(table), (table[:, 1] > 0.8) - 2 * table[:, 0]
    model = OnTrend(ExtraTrees(20, max_features=1.0), ["made_up:logp"]).fit(X, y)
    assert model.predict(features([[4, 0], [4, 1]])) == pytest.approx([-8, -7], abs=0.1)


def test_an_unknown_column_is_named():
    with pytest.raises(InputError, match="Did you mean made_up:logp"):
        OnTrend(ExtraTrees(2), ["made_up:lopg"]).fit(features([[0, 0], [1, 1]]), np.arange(2.0))
