import pytest

from bench.leaderboard.entries import load_entries
from bench.leaderboard.papers.published import figures

ON_A_TEST_SET = next(figure for figure in figures() if figure.part == "test" and figure.rmse)


def fit(world, error, seed, depth):
    config = {"model": {"depth": depth}, "featurizer": "rdkit", "train_range": None}
    world.run("net", error, seed=seed, config=config, settings={"model.depth": str(depth)})


def search(world, error, seed):
    config = {"model": {"depth": 3}, "featurizer": "rdkit", "train_range": None}
    details = {"config": config, "settings": {"search": "grid"}, "tuned": {"depth": 5}}
    world.run("net", error, seed=seed, validated=True, **details)


def other_seeds(world):
    entries = load_entries(world.results)
    (first,) = (entry for entry in entries if entry.run.seed == 0)
    return ON_A_TEST_SET.other_seeds(first, entries)


def test_other_seeds_of_a_search_are_refits_with_what_it_chose(world):
    search(world, 10, seed=0)
    fit(world, 12, seed=2, depth=5)
    fit(world, 11, seed=1, depth=5)
    fit(world, 30, seed=3, depth=3)
    assert other_seeds(world) == pytest.approx([11, 12])


def test_repeats_of_the_search_come_before_refits(world):
    search(world, 10, seed=0)
    search(world, 13, seed=1)
    fit(world, 12, seed=2, depth=5)
    assert other_seeds(world) == pytest.approx([13])
