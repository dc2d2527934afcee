import numpy as np
import pytest

from bench.runs.label_copies import _is_copy


def sample(n):
    rng = np.random.default_rng(n)
    mass = rng.uniform(80, 700, n)
    return rng, (-mass / 200 + rng.normal(size=n)).round(2), mass


@pytest.mark.parametrize("n", [100, 1000])
def test_the_labels_are_found_in_any_form(n):
    rng, y, mass = sample(n)
    merged = np.where(rng.random(n) < 0.2, y + rng.normal(size=n), y)
    forms = {
        "µM": 1e6 * 10**y,
        "mg/mL": (mass * 10**y * 1000).round(4),
        "log µg/mL": (y + np.log10(mass) + 3).round(2),
        "pS": -y,
        "rounded": y.round(),
        "classes": np.digitize(y, [-3, -1]).astype(float),
        "merged replicates": merged,
        "mixed units": np.where(rng.random(n) < 0.3, 1e6, 1) * 10**y,
    }
    assert [name for name, x in forms.items() if not _is_copy(x, y, mass)] == []


@pytest.mark.parametrize("n", [20, 100, 1000])
def test_good_descriptors_are_not_taken_for_them(n):
    rng, y, mass = sample(n)
    good = [y + rng.normal(0, 0.5, n) for _ in range(20)]
    rare_group = (y == y.min()).astype(float)
    for x in (*good, mass, good[0].round(), rare_group, np.ones(n)):
        assert not _is_copy(x, y, mass)
