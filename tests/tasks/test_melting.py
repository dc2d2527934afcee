"""The melting-point sets themselves."""

import pandas as pd
import pytest

from bench import catalog
from bench.chem.identity import loose_keys, same_compounds, strict_key
from bench.chem.parse import parse_smiles
from bench.dataset import Dataset
from bench.errors import InputError
from bench.scoring import members
from bench.tasks import freeze, melting_open, melting_point
from bench.tasks.frozen import read_ids
from bench.tasks.melting_open import curation
from bench.tasks.melting_point import published


def assert_frozen(lists):
    for path, ids in lists.items():
        assert sorted(read_ids(path)) == sorted(ids), path.name


def test_melting_open_needs_no_download_and_accounts_for_every_row(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    benchmark = catalog.load_benchmark("melting_open")
    train, test = benchmark.train.rows, benchmark.test.rows
    assert (len(train), len(test)) == (8038, 3446)
    assert train["value"].combine_first(test["value"])["71-43-2"] == pytest.approx(278.6, abs=1)
    everything = [*train.index, *test.index, *curation.log()["id"]]
    everything += read_ids(melting_open.ids_path("withdrawn"))
    assert sorted(everything) == sorted(melting_open.load_joined().index)
    assert not (tmp_path / "cache" / "downloads").exists()


def test_melting_open_is_split_as_frozen_and_without_overlap():
    assert_frozen(freeze.melting_open_lists())
    train, test = (melting_open.load_split(part)["smiles"] for part in ("train", "test"))
    assert not same_compounds(train, test)


def test_unlabelled_structures_are_new_distinct_and_organic(tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path))
    structures = pd.Series({"71-43-2": "c1ccccc1"})  # benzene has a melting point
    extra = ["C1=CC=CC=C1", "CCCCN", "NCCCC", "CCCCS.Cl", "ClCl", "[Cu]", "C(", ""]
    for number, smiles in enumerate(extra):
        structures[f"0-00-{number}"] = smiles
    monkeypatch.setattr(melting_open, "_structures", lambda: structures)
    assert melting_open.unlabelled_smiles() == ["CCCCN"]


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("name", "n_train", "n_test", "n_overlap"),
    [
        ("butina_0.6", 22977, 10430, 8),
        ("butina_0.4", 4750, 2274, 0),
        ("all", 33163, 14214, 0),
        ("ochem", 15283, 6552, 0),
        ("enamine", 15667, 6714, 0),
        ("bradberg", 2213, 948, 0),
    ],
)
def test_sizes_and_overlap(name, n_train, n_test, n_overlap):
    benchmark = catalog.load_benchmark("melting_point", name)
    train, test = benchmark.train.rows, benchmark.test.rows
    assert (len(train), len(test)) == (n_train, n_test)
    assert train.index.append(test.index).is_unique
    keys = loose_keys(melting_point.load_all()["smiles"])
    assert keys[test.index].isin(keys[train.index]).sum() == n_overlap
    assert benchmark.overlap_allowed == name.startswith("butina")


@pytest.mark.public_data
def test_butinas_overlap_is_five_pairs_that_inchi_sees_and_three_that_it_does_not():
    smiles = melting_point.load_all()["smiles"]
    keys = loose_keys(smiles)
    train, test = (melting_point.load_split("butina_0.6", part) for part in ("train", "test"))
    shared = keys[keys.duplicated(keep=False)].index
    train_blocks, test_blocks = (
        smiles[shared.intersection(side.index)].map(lambda s: strict_key(parse_smiles(s))[:14])
        for side in (train, test)
    )
    assert test_blocks.isin(train_blocks).sum() == 5


@pytest.mark.public_data
def test_all_rows_are_readable_in_kelvin_and_split_as_frozen():
    rows = melting_point.load_all()
    assert len(rows) == 47382
    assert rows["value"].between(70, 800).all()
    assert not loose_keys(rows["smiles"]).str.startswith("unreadable").any()
    assert_frozen(freeze.melting_point_lists())


@pytest.mark.parametrize(
    ("name", "released_hash"),
    [
        ("open_notebook", "d4581188e9b8"),
        pytest.param("all", "24d5123f87ea", marks=pytest.mark.public_data),
        pytest.param("sampled_random", "f736bed3fba7", marks=pytest.mark.public_data),
    ],
)
def test_version_1_of_a_training_set_still_loads(name, released_hash):
    config = catalog.data_config(None, name)[1]["rows"]
    assert Dataset(name, name, catalog.build(config, version=1)).ref.hash.startswith(released_hash)
    with pytest.raises(InputError, match="no version 3"):
        catalog.build(config, version=3)


@pytest.mark.public_data
def test_a_subset_leaves_out_the_spike():
    task, test = catalog.load_test("melting_point", "enamine")
    assert (~members(test.rows, task.subsets["no_spike"])).sum() == 41


@pytest.mark.public_data
def test_the_published_lists_keep_their_known_faults():
    assert len(published.butina_ids("butina_0.6", "train")) == 22978
    clusters = published.ward_clusters()
    assert clusters.index.duplicated().sum() == 3
    assert len(melting_point.load_all().index.difference(clusters.index)) == 3
    assert set(published.classyfire()["cluster"]) == set(clusters) == set(range(1, 8))


@pytest.mark.public_data
def test_the_two_samples_have_one_size_and_one_holdout():
    whole, butina, random = (
        catalog.load_benchmark("melting_point", name)
        for name in ("all", "sampled_butina", "sampled_random")
    )
    assert butina.test.ref == random.test.ref == whole.test.ref
    assert len(butina.train.rows) == len(random.train.rows)
    assert len(butina.train.rows) / len(whole.train.rows) == pytest.approx(0.705, abs=0.01)
    assert butina.train.ref.hash != random.train.ref.hash
    assert {*butina.train.rows.index, *random.train.rows.index} < set(whole.train.rows.index)
