import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bench
from bench import catalog, records
from bench.api.shipped import MODELS
from bench.baselines import pretrained
from bench.baselines.models.shipped import Shipped
from bench.errors import InputError, Unsuitable

FOLDER = Path(pretrained.__file__).parent
REFERENCE = Path(__file__).parents[3] / "leaderboard" / "reference"
ACID, BASE, NEUTRAL = "OC(=O)CCc1ccc(F)c(Cl)c1", "CN(C)CCCc1ccc(F)c(Cl)c1", "OCCCc1ccc(F)c(Cl)c1"


def test_only_acids_and_bases_gain_at_ph_7():
    smiles = pd.Series([ACID, BASE, NEUTRAL, BASE + ".Cl", "OCC(O)CO", None], list("abcdef"))
    answers = bench.predict(smiles)
    gain = answers["ph7.4"] - answers["prediction"]
    assert gain["a"] > 1 and gain["b"] > 0.5 and 0 <= gain["c"] < 0.05 and 0 <= gain["e"] < 0.05
    assert answers.at["d", "prediction"] == pytest.approx(answers.at["b", "prediction"], abs=1e-4)
    assert answers.at["e", "prediction"] > 0 > -1.5 > answers.at["c", "prediction"]
    for columns in (["lower", "prediction", "upper"], ["ph7.4_lower", "ph7.4", "ph7.4_upper"]):
        assert (np.diff(answers[columns][:5]) > 0).all()
    assert answers.at["f", "reason"]


def test_units_reach_every_column():
    plain, molar = (bench.predict(ACID, unit=unit) for unit in (None, "mol/L"))
    for column in ("prediction", "upper", "ph7.4", "ph7.4_lower"):
        np.testing.assert_allclose(molar[column], 10 ** plain[column], rtol=1e-6)
    celsius = bench.predict(["CCCCCCCC", "OC(=O)c1ccc(O)cc1"], "melting_point", "C")["prediction"]
    assert celsius.iloc[0] < -20 and celsius.iloc[1] > 150


def test_an_unlike_molecule_is_out_of_domain():
    for property in MODELS:
        flags = bench.predict(["Cc1ccccc1O", "F[U](F)(F)(F)(F)F"], property)["out_of_domain"]
        assert flags.tolist() == [False, True]


def test_refuses_another_property_or_unit():
    with pytest.raises(InputError, match="melting_point"):
        bench.predict("CCO", "melting")
    with pytest.raises(Unsuitable, match="log mol/L"):
        Shipped("solubility", "melting point", "K").fit(None, None)


def test_needs_no_framework_data_or_cache(tmp_path):
    code = (
        "import sys, bench; assert bench.predict('CCO')['prediction'].notna().all();"
        "assert not {'torch', 'tensorflow', 'onnx', 'lightgbm'} & set(sys.modules)"
    )
    empty = dict.fromkeys(["BENCH_CACHE", "BENCH_MIRROR", "BENCH_DATA"], str(tmp_path))
    subprocess.run([sys.executable, "-c", code], env=empty, cwd=tmp_path, check=True)


def test_the_files_are_small_and_hold_no_training_rows():
    files = [*FOLDER.glob("*.qspr"), *(FOLDER / "weights").glob("*.*")]
    assert sum(file.stat().st_size for file in files) < 20e6
    for property in MODELS:
        assert not any("training rows" in note for note in bench.load_model(property).about.notes)
        with zipfile.ZipFile(FOLDER / f"{property}.qspr") as archive:
            assert {Path(name).suffix for name in archive.namelist()} <= {".json", ".npy"}


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("task", "property", "column"),
    [
        ("solubility_tight", "solubility", "prediction"),
        ("solubility_az", "solubility", "ph7.4"),
        ("melting_open", "melting_point", "prediction"),
    ],
)
def test_the_board_shows_what_the_files_predict(task, property, column):
    found = map(records.read_record, REFERENCE.glob(f"{MODELS[property]}-*"))
    newest = max((each for each in found if each.task.name == task), key=lambda each: each.created)
    stored = records.read_predictions(REFERENCE / newest.run_id)["prediction"][:100]
    smiles = catalog.load_benchmark(task).test.rows.loc[stored.index, "smiles"]
    np.testing.assert_allclose(
        bench.predict(smiles, property)[column], stored, atol=1e-3, rtol=1e-4
    )
