"""The solubility sets themselves."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from bench import catalog
from bench.chem.audit import audit
from bench.chem.identity import loose_keys, strict_key
from bench.chem.parse import parse_smiles
from bench.data.download import fetch
from bench.tasks import freeze, solubility
from bench.tasks.frozen import read_ids
from bench.tasks.solubility import challenge, exclusion, measurements, sources
from bench.tasks.solubility.held_out import load_test_structures

pytestmark = pytest.mark.public_data
SIZES = {"d300": 300, "d2999": 2999, "d5697": 5697, "extended": 9649}
RING_AND_CHAIN_FORMS = {"d300": 0, "d2999": 3, "d5697": 5, "extended": 10}


@pytest.fixture(scope="module")
def held_out():
    return pd.concat(solubility.load_test(name) for name in ("tight", "loose"))


@pytest.fixture(scope="module")
def full_log():
    return solubility.rebuilt_log("extended")


@pytest.mark.parametrize(("name", "size", "sd"), [("tight", 100, 0.17), ("loose", 32, 0.62)])
def test_the_test_sets_are_the_challenges(name, size, sd):
    task, test = catalog.load_test(f"solubility_{name}")
    assert len(test.rows) == size
    assert test.rows["sd"].mean() == pytest.approx(sd, abs=0.01)
    assert task.noise_floor == (sd, sd)


def test_the_two_files_of_the_test_sets_are_in_step(held_out):
    sheet = pd.read_excel(fetch(sources.WORKBOOK), header=7, engine="calamine")
    assert held_out["value"].tolist() == sheet["log S0"].tolist()
    names = pd.DataFrame({"sheet": held_out["name"], "table": load_test_structures()["name"]})
    plain = names.map(lambda name: re.sub("[^a-z0-9]", "", name.lower()))
    assert plain["sheet"].equals(plain["table"])
    assert loose_keys(held_out["smiles"]).is_unique


def test_melting_points_are_in_kelvin_and_predicted_ones_are_marked(held_out):
    rows = held_out.set_index("name")
    assert rows["melting_point"].between(300, 630).all()
    assert rows.loc["Bromazepam", "melting_point"] == 466.15
    predicted = rows.index[rows["melting_point_predicted"]]
    assert list(predicted) == ["Bromazepam", "Etoxadrol", "Rifabutin"]


def test_the_reduced_set_is_the_26_within_the_tight_sets_range():
    task, loose = catalog.load_test("solubility_loose")
    reduced, tight = task.subsets["reduced"], solubility.load_test("tight")["value"]
    assert (reduced.low, reduced.high) == (tight.min(), tight.max())
    assert loose.rows["value"].between(reduced.low, reduced.high).sum() == 26


@pytest.mark.parametrize("name", SIZES)
def test_a_training_set_has_its_size_no_duplicate_and_no_test_compound(name, held_out):
    train = catalog.load_benchmark("solubility_tight", name).train
    assert len(train.rows) == SIZES[name]
    assert train.label.endswith("rebuilt") or name == "extended"
    assert train.rows["value"].between(-14, 2.5).all()
    assert loose_keys(train.rows["smiles"]).duplicated().sum() == RING_AND_CHAIN_FORMS[name]
    assert audit(train.rows["smiles"], held_out["smiles"]).overlap == []


def test_inchi_finds_no_duplicate_and_no_test_compound_either(held_out):
    smiles = [*solubility.load_rebuilt("extended")["smiles"], *held_out["smiles"]]
    assert len({strict_key(parse_smiles(text))[:14] for text in smiles}) == len(smiles)


def test_the_sets_are_nested_with_equal_rows():
    for small, large in pairwise(map(solubility.load_rebuilt, SIZES)):
        pd.testing.assert_frame_equal(large.loc[small.index], small)
    assert solubility.load_rebuilt("d300")["trusted"].all()


def test_the_frozen_lists_are_what_the_pipeline_gives():
    for path, ids in freeze.solubility_lists().items():
        assert sorted(read_ids(path)) == sorted(ids), path.name


@pytest.mark.parametrize(("name", "n_tables"), [("d300", 3), ("d2999", 5), ("extended", 8)])
def test_every_source_row_is_kept_or_logged_once(name, n_tables):
    tables = [read() for read in list(measurements.TABLES.values())[:n_tables]]
    everything = {row_id for table in tables for row_id in [*table.rows.index, *table.log["id"]]}
    log = solubility.rebuilt_log(name)
    gone = log.loc[log["action"] != "changed", "id"]
    assert sorted([*solubility.load_rebuilt(name).index, *gone]) == sorted(everything)
    assert (log["reason"].str.len() > 0).all()


@pytest.mark.parametrize(
    ("row_id", "compound"),
    [
        ("first_challenge_105", "Warfarin"),
        ("first_challenge_96", "Tetracycline"),
        ("first_challenge_91", "Sulfasalazine"),
        ("first_challenge_110", "Benzthiazide"),
        ("raevsky_987", "Warfarin"),
        ("raevsky_1257", "pravastatin"),
        ("ochem_21546", "pravastatin"),
        ("wang_471", "triamcinolone"),
        ("wang_25", "dexamethasone"),
        ("aqsoldb_B-4488", "griseofulvin"),
        ("aqsoldb_F-1186", "griseofulvin"),
        ("aqsoldbc_F-1186", "griseofulvin"),
        ("raevsky_817", "quinine"),
        ("aqsoldb_C-817", "quinine"),
        ("ochem_21443", "quinine"),
        ("ochem_20153", "quinine"),
        ("aqsoldb_F-1119", "miconazole"),
    ],
)
def test_a_disguised_test_compound_is_dropped_as_such(full_log, row_id, compound):
    (entry,) = full_log[full_log["id"] == row_id].itertuples()
    assert entry.action == "dropped"
    assert compound in entry.reason


def test_exclusion_serves_any_rows():
    rows = pd.DataFrame(
        {
            "salt": ["CC(=O)Oc1ccccc1C([O-])=O.[Na+]", ""],
            "co-crystal": ["NC(=O)N1c2ccccc2C=Cc2ccccc21.NC(=O)c1cccnc1", ""],
            "misnamed": ["CCCCO", " ACETYLSALICYLIC acid"],
            "derivative": ["CCOC(=O)C(C)c1ccc2cc(OC)ccc2c1", "naproxen ethyl ester"],
        },
        ["smiles", "name"],
    ).T
    assert list(exclusion.without_test_compounds(rows).index) == ["derivative"]
    assert list(exclusion.without_test_compounds(rows[["smiles"]]).index) == [
        "misnamed",
        "derivative",
    ]


def test_the_first_challenges_faults_are_mended():
    table = measurements.first_challenge()
    values = table.rows.set_index("name")["value"]
    assert len(values) == 122 - 4
    assert values["ibuprofen"] == pytest.approx(np.log10(254.455e-6), abs=1e-3)
    assert values["Salicylic_acid"] == pytest.approx(np.log10(1.62 / 138.12), abs=1e-3)
    assert values["Probenecid"] == pytest.approx(np.log10(0.0039 / 285.36), abs=1e-3)
    assert "Pseudoephedrine" not in values
    assert list(values.filter(like="phthalic").index) == ["phthalic_acid_form_II"]


def test_replicates_hold_no_copies():
    values = solubility.replicates("d2999")
    assert set(values["id"]) == set(solubility.load_rebuilt("d2999").index)
    assert values["id"].duplicated().any()
    assert not values.duplicated(["id", "value"]).any()


@pytest.mark.parametrize(("name", "published_mean"), [("tight", 1.14), ("loose", 1.62)])
def test_the_entries_have_the_published_mean_error(name, published_mean):
    measured = solubility.load_test(name)["value"]
    errors = [
        e.predictions["prediction"][measured.index] - measured for e in challenge.load_entries()
    ]
    assert np.shape(errors) == (37, len(measured))
    assert np.sqrt(np.square(errors).mean(axis=1)).mean().round(2) == published_mean


def test_the_entries_declarations_and_lost_decimal_marks():
    entries = {entry.code: entry for entry in challenge.load_entries()}
    both = {code[:4] for code, e in entries.items() if e.declares_no_overlap and e.commercial}
    assert both == {"YUMP", "ASLL"}
    counted = {code: e.declared_overlap for code, e in entries.items() if e.declared_overlap}
    assert counted == {"SGURV": 36}
    assert entries["TDIPG"].predictions["prediction"].iloc[[0, 22]].tolist() == [-1.05, 0.626]
