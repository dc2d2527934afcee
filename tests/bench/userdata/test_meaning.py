"""What a file's other columns say about its values is read, or the doubt is named."""

import pandas as pd
import pytest

import bench
from bench import catalog
from bench.errors import InputError
from bench.userdata import store
from bench.userdata.flags import spikes

SIZE = 14
ALCOHOLS = [f"{'C' * n}O" for n in range(2, SIZE + 2)]
CELSIUS = [20.5 + 13 * n for n in range(SIZE)]
LOG_MOLAR = [-1 - 0.3 * n for n in range(SIZE)]


def frame(**columns):
    """A list that is too short goes on with its last value."""
    padded = {name: [*cells, *cells[-1:] * (SIZE - len(cells))] for name, cells in columns.items()}
    return pd.DataFrame({"smiles": ALCOHOLS} | padded)


def stored(rows, **choices):
    bench.add_data(rows, "mine", **choices)
    return store.read_part("mine", "molecules")


def task():
    return catalog.data_config("mine")[0]


@pytest.mark.parametrize(
    "columns",
    [
        {"Tm prefix": [">", "<=", ""]},
        {"flag": ["Greater Than", "less_than", "equal"]},
        {"status": [">", "< LOQ", "OK"]},
        {"TmOperator": ["GT", "LT", "EQ"], "logD operator": ["=", "=", "<"], "logD": [1]},
        {"Qualifier": ["'>'", "≤", "N/A"], "logD_mod": ["<"], "logD": [1]},
    ],
)
def test_bounds_are_known_by_what_their_column_holds(columns):
    molecules = stored(frame(Tm=CELSIUS, **columns), target="Tm", unit="C")
    assert "".join(molecules["relation"]) == "><" + "=" * (SIZE - 2)
    assert molecules["value"][0] == 293.65


def test_the_bounds_of_another_column_are_left_to_it():
    rows = frame(mp=CELSIUS, logD=[9, 2], logD_qualifier=[">", "="], split=["train"] * 9 + ["test"])
    molecules = stored(rows, target="mp", unit="C", also="logD")
    assert set(molecules["relation"]) == {"="}
    assert list(molecules["also:logD"].fillna(0)) == [0] + [2] * 8 + [0] * 5
    assert list(bench.load_data("mine")) == ["id", "smiles", "value"]
    assert list(bench.load_data("mine", "train")) == ["id", "smiles", "value", "also:logD"]


def test_a_mark_that_gives_no_direction_is_no_exact_value():
    assert len(stored(frame(mp=CELSIUS, censored=[True, False]), unit="C")) == SIZE - 1


def test_replicates_prefer_exact_values_and_then_the_tightest_bound():
    smiles = ["CO"] * 3 + ["CN"] * 2 + ["CF"]
    values = ["10", ">90", "20", "<50", "<40", "7"]
    rows = pd.DataFrame({"smiles": smiles, "mp": values, "set": ["train"] * 3 + ["test"] * 3})
    report = bench.add_data(rows, "mine", unit="C")
    assert bench.load_data("mine", "train", unit="given").values.tolist() == [["1", "CO", 15, "="]]
    assert bench.load_data("mine", unit="°F").values.tolist()[0] == ["4", "CN", 104, "<"]
    assert list(report.findings.query("action == 'conflict'")["smiles"]) == ["CO"]
    assert report.benchmark.task.subsets["exact"].exact


@pytest.mark.parametrize(
    ("columns", "choices", "message"),
    [
        ({"Measurement Type": ["kinetic", "thermodynamic"]}, {}, "'kinetic' .*--where"),
        ({"what": ["Ki", "Ki", "solubility"]}, {}, "'what' holds 'solubility' .*'Ki'"),
        ({"method": ["kinetic", "thermodynamic"]}, {}, "--where method=thermodynamic"),
        ({"in": ["DMSO", "H2O"]}, {}, "--where in=H2O"),
        ({"solvent_name": ["anisole", "water"]}, {}, "--pool solvent_name"),
        ({"smiles": ["CN", "NC", *ALCOHOLS[2:]], "pH": [2, 7.4]}, {}, "--where pH=7.4"),
        ({"Solvent": ["water"]}, {"where": {"Solvent": "watr"}}, "Did you mean water"),
        ({"op": [">", "="], "sign": ["=", "<"]}, {}, "'op', 'sign'.*--relation"),
        ({"a": ["test", "train"], "b": ["train", "test"]}, {}, "'a', 'b'.*--split-column"),
        ({"y_unit": ["uM", "nM"]}, {}, "several units"),
        ({"y": [value + 9 for value in LOG_MOLAR]}, {}, "implausible.*--unit"),
        ({"y": [-value for value in LOG_MOLAR]}, {}, "implausible"),
        ({"y": CELSIUS}, {"unit": "K"}, "implausible for melting point"),
        ({"LogSol": [3.5, 2]}, {"target": "LogSol", "unit": "ug/mL"}, '"log ug/mL"'),
    ],
)
def test_a_doubt_is_refused_with_the_flag_that_settles_it(columns, choices, message, data_folder):
    with pytest.raises(InputError, match=message):
        stored(frame(**{"y": LOG_MOLAR} | columns), **{"target": "y", "unit": "log10"} | choices)
    assert not data_folder.exists()


def test_columns_that_describe_compounds_are_no_conditions():
    rows = frame(y=LOG_MOLAR, type=["acid", "base"], pH=[6.8, 7], solvent=["Water", "H2O", ""])
    rows = rows.join(frame(stereo=["(R)", "(S)"], note=["IC50 pending"] * 2 + [""]).iloc[:, 1:])
    assert len(stored(rows, target="y", unit="log10")) == SIZE
    assert task()["property"] == "solubility"


def test_a_chembl_export_needs_only_the_type_of_measurement(tmp_path):
    columns = {
        "Molecule ChEMBL ID": [f"CHEMBL{n}" for n in range(SIZE)],
        "AlogP": [1.5],
        "Standard Type": ["Inhibition", "AC50", "AC50", "Solubility"],
        "Standard Relation": ["'='", "'='", "'='", "'>'", "'='"],
        "Standard Value": [50, 1, 2, 1000, 4.607, 100.5],
        "Standard Units": ["%", "nM", "nM", "nM", "ug.mL-1", "nM"],
        "Uo Units": ["UO_0000187", "UO_0000065"],
        "Assay Type": ["B", "B", "B", "A", "P"],
    }
    path = tmp_path / "DOWNLOAD.zip"
    frame(**columns).to_csv(path, sep=";", quoting=1, index=False)
    with pytest.raises(InputError, match="--where 'Standard Type=Solubility'"):
        stored(path)
    first = stored(path, where={"Standard Type": "solubility"}).iloc[0]
    assert (first["id"], first["relation"], first["value"]) == ("CHEMBL3", ">", -6)
    assert (len(store.read_part("mine", "molecules")), task()["property"]) == (11, "solubility")
    other = bench.add_data(path, "potency", where="Standard Type=AC50", test_fraction=0.5)
    assert other.benchmark.task.property == "own_potency"


@pytest.mark.parametrize(
    ("columns", "choices", "expected"),
    [
        ({"bp": CELSIUS}, {"unit": "C"}, "own_mine"),
        ({"pIC50": [7.5, 6]}, {"unit": "-log M"}, "own_mine"),
        ({"logS": LOG_MOLAR, "Solvent": ["EtOH"]}, {"unit": "log10"}, "own_mine"),
        ({"y": CELSIUS}, {"unit": "K", "keep_unit": True}, "own_mine"),
        ({"y": CELSIUS}, {"unit": "C", "property": "flash_point"}, "flash_point"),
        ({"y": CELSIUS}, {"unit": "K", "keep_implausible": True}, "melting_point"),
    ],
)
def test_another_quantity_is_not_taken_for_a_built_in_property(columns, choices, expected):
    stored(frame(**columns), **choices)
    assert task()["property"] == expected


@pytest.mark.parametrize(
    "column",
    [
        {"Partition": ["Test set", "Training set"]},
        {"is_test": [True, False]},
        {"train": [0, 1]},
        {"fold": ["holdout", "val", "train"]},
    ],
)
def test_a_files_own_split_is_known_by_what_its_column_holds(column, caplog):
    molecules = stored(frame(mp=CELSIUS, **column), target="mp", test_fraction=0.5)
    assert list(molecules["side"]) == ["test"] + ["train"] * (SIZE - 1)
    assert "--test-fraction does nothing" in caplog.text


@pytest.mark.parametrize("index", [{"Unnamed: 0": [7, 3, 90]}, {"S/N": [*range(1, SIZE + 1)]}])
def test_a_row_index_is_never_the_target(index):
    assert stored(frame(**index, mp=["40-42", ">50", "60 °C"]), unit="C")["value"][0] == 314.15


@pytest.mark.parametrize(
    ("values", "unit", "kept"),
    [
        ([99999, -999.9, 6000, *CELSIUS[3:]], "C", SIZE - 3),
        ([-99, 9999, *LOG_MOLAR[2:]], None, SIZE - 2),
        ([999, 2500, *CELSIUS[2:]], "uM", SIZE),
    ],
)
def test_placeholders_are_rejected_where_they_stand_out(values, unit, kept):
    assert len(stored(frame(y=values), unit=unit)) == kept


def test_radicals_odd_values_and_a_repeated_value_are_flagged(caplog):
    smiles = ["C[CH]C", "C[N+](C)C", "C[N+](=O)[O-]", "[Cu+2].[O-]S([O-])(=O)=O", *ALCOHOLS[4:]]
    report = bench.add_data(frame(smiles=smiles, mp=[900, *CELSIUS[:7], 25]), "mine", unit="C")
    flagged = report.log.groupby("cause")["row"].agg(list).to_dict()
    assert flagged == {"radical": [1, 2], "implausible": [1], "repeated value": [*range(9, 15)]}
    assert "6 rows of 14 hold the value 25," in caplog.text


def test_rounding_makes_no_spike():
    rounded = pd.Series([n + tenth for n in range(100) for tenth in [0] * 9 + [0.5]])
    assert spikes(rounded).empty
    assert spikes(pd.concat([rounded, pd.Series([17.0] * 40)])).to_dict() == {17: 49}


@pytest.mark.public_data
def test_the_spike_in_the_built_in_melting_points_is_found():
    values = pd.concat(
        bench.load_data("melting_point", part, train="enamine") for part in ("train", "test")
    )
    assert spikes(values["value"]).rename(lambda value: round(value, 2)).to_dict() == {290.15: 117}


def test_tiny_values_keep_their_digits_and_get_a_tolerance_of_their_size():
    values = [value * 1.23456789e-11 for value in CELSIUS]
    assert list(stored(frame(y=values))["value"]) == pytest.approx(values, rel=1e-11, abs=0)
    assert 1e-10 <= task()["tolerance"] <= 2e-10


def test_two_drawings_of_one_metal_compound_are_never_parted():
    rows = pd.DataFrame({"smiles": ["O=[Cd]", "[Cd].[O]", "CO"], "y": [1, 2, 3]})
    molecules = stored(rows.assign(split=["train", "test", "train"]))
    assert molecules[["value", "side"]].values.tolist() == [[2, "test"], [3, "train"]]
