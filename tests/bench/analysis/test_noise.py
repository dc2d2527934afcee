from types import SimpleNamespace
from unittest.mock import MagicMock

import pandas as pd

import bench
from bench.analysis.noise import add_noise
from bench.userdata import versions


def test_a_single_pair_of_replicates_gives_no_noise_floor():
    smiles = ["CO", "CO", "CN", "CN", "CF"]
    rows = pd.DataFrame(
        {"smiles": smiles, "y": [1, 2, 4, 6, 9], "set": ["train"] * 2 + ["test"] * 3}
    )
    data = bench.add_data(rows, "one_pair").benchmark
    configs = [versions.configs_at("one_pair", 1)[1]]
    study = SimpleNamespace(
        task=data.task, trains=[data.train], tests=[data.test], train_configs=configs
    )
    add_noise(report := MagicMock(), study)
    assert report.not_applicable.called and not report.table.called
