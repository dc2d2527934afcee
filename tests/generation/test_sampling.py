import numpy as np
import pandas as pd
import pytest

from bench.chem.identity import loose_keys
from bench.contracts import Diverged
from bench.errors import InputError
from bench.generation import quality, sampling
from bench.generation.request import configuration
from bench.generation.search import search_sizes
from bench.generation.settings import Settings


def test_aimed_vectors_are_in_range_and_come_from_every_mode(monkeypatch):
    rng = np.random.default_rng(0)
    mean = rng.normal(size=(400, 2)) + np.repeat([[0, -10], [0, 10]], 200, axis=0)
    density = sampling.fit_density(mean, np.full_like(mean, 0.1), seed=0)
    vectors = sampling.aim(density, lambda z: z[:, 0], (0.5, 1), 200, rng)
    assert len(vectors) == 200
    assert ((vectors[:, 0] >= 0.5) & (vectors[:, 0] <= 1)).all()
    assert 0.3 < (vectors[:, 1] > 0).mean() < 0.7
    assert np.abs(vectors[:, 1]).min() > 4

    monkeypatch.setattr(sampling, "MAX_DRAWS", 40_000)
    with pytest.raises(InputError, match="Only 0 of 40,000"):
        sampling.aim(density, lambda z: z[:, 0], (50, 60), 1, rng)


def test_shares_count_every_sample_drawn():
    samples = pd.DataFrame(
        {
            "smiles": ["Oc1ccccn1", "O=c1cccc[nH]1", "CCO", "", "Oc1ccccn1", "CCCN"],
            "low": [0] * 4 + [10] * 2,
            "high": [5] * 4 + [20] * 2,
            "judged": [1, 2, 6, np.nan, 12, 14],
        }
    )
    summary = quality.summarise(quality.assess(samples, set(loose_keys(["OCC"]))))
    shares = summary[["valid", "unique", "new", "unique_and_new", "judged_in_range"]]
    assert shares.to_numpy().tolist() == [[75, 50, 50, 25, 50], [100] * 5]
    assert quality.differences(summary)["difference"].tolist() == [10]


def test_a_cage_is_harder_to_make_than_aspirin():
    aspirin, cage = "CC(=O)Oc1ccccc1C(=O)O", "C1C2C3OC4(N)C1C2(F)C34"
    assert quality.synthetic_accessibility(aspirin) < 2 < 5 < quality.synthetic_accessibility(cage)


def test_the_search_starts_at_the_preset_and_outlives_a_diverged_trial():
    start, tried = Settings(**configuration()["presets"]["small"]), []

    def loss(settings):
        tried.append(settings)
        if len(tried) == 2:
            raise Diverged
        return abs(settings.latent - 50)

    best, trials = search_sizes(start, loss, trials=12, seed=0)
    assert tried[0] == start.model_copy(update={"epochs": start.epochs // 5})
    assert trials["validation_loss"].isna().sum() == 1
    assert abs(best.latent - 50) == trials["validation_loss"].min() < abs(start.latent - 50)
    assert best.epochs == start.epochs
