"""The harness against what one would write with scikit-learn alone, both on all cores."""

import math
import subprocess
import sys
from itertools import product
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from mordred import Calculator, descriptors
from rdkit import Chem
from rdkit.Chem import Descriptors
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_selection import VarianceThreshold
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from bench import catalog, records
from bench.data import folds
from bench.featurizing import describe
from bench.runs.jobs import run
from bench.runs.restore import benchmark_of, restore
from bench.runtime import workers

pytestmark = pytest.mark.public_data
RESAMPLES = 4
SWEEP = {
    "task": ["solubility_tight", "solubility_loose"],
    "train": ["d300", "d2999", "d5697"],
    "featurizer": ["rdkit", "mordred"],
}


def choices(sweep):
    return [f"{group}={','.join(names)}" for group, names in sweep.items()]


def plain_forest(n_jobs):
    forest = RandomForestRegressor(200, max_features=0.33, random_state=0, n_jobs=n_jobs)
    return make_pipeline(SimpleImputer(strategy="median"), VarianceThreshold(), forest)


def warmed(train, results):
    """A small run, after which the features are cached, the workers started and all compiled."""
    small = ["model.n_estimators=2", "protocol=repeated_cv", "search=none", "protocol.repeats=1"]
    return restore(run([f"train={train}", f"results={results}", *small]).run_id, results)


def assert_as_accurate(ours, theirs, measured):
    """Ties fall otherwise, so the forests differ as by seed. test_forest.py compares the trees."""
    ours_off, theirs_off = (each - measured[ours.index] for each in (ours, theirs))
    assert np.sqrt(np.mean(ours_off**2) / np.mean(theirs_off**2)) == pytest.approx(1, abs=0.03)
    assert np.corrcoef(ours, theirs)[0, 1] > 0.99


def only_record(results):
    [folder] = records.record_folders(results)
    return records.read_record(folder)


def test_first_run_against_a_script(compare, command, drug_like, tmp_path, monkeypatch):
    """Whole processes. The set is registered beforehand, and the cache then emptied."""
    drug_like(3000).to_csv(tmp_path / "all.csv", index=False)
    command("data", "add", "all.csv", "--name", "mine", "--target", "value", "--unit", "log mol/L")
    data = catalog.load_benchmark("mine")
    sides = {"train": data.train.rows, "test": data.test.rows}
    pd.concat(sides, names=["split"]).to_csv(tmp_path / "sides.csv")
    command("run", "train=d300", "results=compiled")  # once for an installation
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    script = [sys.executable, Path(__file__).parent / "peers/first_run.py", tmp_path / "sides.csv"]
    _, theirs = compare(
        lambda: command(
            "run", "task=mine", "featurizer=rdkit", "model=rf", "model.n_estimators=20"
        ),
        lambda: subprocess.check_output([*script, str(workers.thread_count())]),
    )
    # The script keeps constant columns and fills gaps otherwise, so its trees differ as by seed.
    assert only_record(tmp_path / "results").scores.rmse == pytest.approx(float(theirs), rel=0.05)


def test_a_finished_sweep_against_importing_the_libraries(compare, command, tmp_path):
    """Finished work is as quickly found whatever it cost, so these twelve runs are small."""
    sweep = ["run", "-m", *choices(SWEEP | {"featurizer": ["ecfp", "ecfp_counts"]})]
    command(*sweep, "model.n_estimators=2")
    made = {file: file.stat().st_mtime_ns for file in tmp_path.rglob("record.json")}
    compare(
        lambda: command(*sweep, "model.n_estimators=2"),
        lambda: subprocess.check_call([sys.executable, "-c", "import pandas, sklearn.ensemble"]),
    )
    assert len(made) == 12
    assert made == {file: file.stat().st_mtime_ns for file in tmp_path.rglob("record.json")}


def test_nested_forest_search_against_gridsearchcv(compare, tmp_path, no_cached_fits):
    warm = warmed("d300", tmp_path)
    X, y = warm.training_data()
    table, groups = X.matrix(), warm.fit.groups
    space = warm.fit.recipe.config["model"]["space"]
    grid = {f"randomforestregressor__{name}": values for name, values in space.items()}

    def searched(rows):
        inner = folds.folds(groups[rows], 5, 0)
        scoring = "neg_root_mean_squared_error"
        search = GridSearchCV(plain_forest(1), grid, scoring=scoring, cv=inner, n_jobs=-1)
        return search.fit(table[rows], y[rows])

    def peer():
        splits = folds.random_resamples(groups, 0, RESAMPLES, 0.3)
        held_out = [searched(kept).predict(table[held]) for kept, held in splits]
        searched(np.arange(len(y)))
        return np.concatenate(held_out)

    nested = ["protocol=nested", f"protocol.resamples={RESAMPLES}"]
    ours, theirs = compare(lambda: run(["train=d300", f"results={tmp_path}", *nested]), peer)
    validation = records.read_predictions(ours.folder, records.VALIDATION)
    assert_as_accurate(validation["prediction"], theirs, warm.fit.train.rows["value"])


def test_overhead_of_a_forest_run_in_a_sweep(compare, benchmark, tmp_path, no_cached_fits):
    warm = warmed("d2999", tmp_path)
    X, y = warm.training_data()
    test = warm.model.featurize(benchmark_of(warm).test.inputs)[0].matrix()
    ours, theirs = compare(
        lambda: run(["train=d2999", f"results={tmp_path}"]),
        lambda: plain_forest(-1).fit(X.matrix(), y).predict(test),
    )
    seconds, info = records.read_record(ours.folder).run.seconds, benchmark.extra_info
    in_model = seconds["fit"] + seconds["predict"]
    info["overhead_seconds"] = info["our_seconds"] - in_model
    predictions = records.read_predictions(ours.folder)["prediction"]
    assert_as_accurate(predictions, theirs, benchmark_of(warm).test.rows["value"])


def plain_features(featurizer, smiles, columns):
    def rdkit_row(text):
        values = Descriptors.CalcMolDescriptors(Chem.MolFromSmiles(text))
        return values | {"LogIpc": math.log1p(values["Ipc"])}

    smiles = [Chem.CanonSmiles(text) for text in smiles]
    if featurizer == "rdkit":
        table = pd.DataFrame(joblib.Parallel(-1)(map(joblib.delayed(rdkit_row), smiles)))
    else:
        molecules = list(map(Chem.MolFromSmiles, smiles))
        calculator = Calculator(descriptors, ignore_3D=True)
        table = calculator.pandas(molecules, nproc=workers.thread_count(), quiet=True)
    values = table[list(columns)].to_numpy(object).astype(np.float32)
    return np.where(np.isinf(values), np.nan, values)


def test_twelve_runs_from_a_cold_cache_against_a_script(
    compare, benchmark, command, tmp_path, monkeypatch
):
    """The script is handed curated rows. Ours also curates, audits, bootstraps and stores."""
    cells = list(product(*SWEEP.values()))
    data = {cell: catalog.load_benchmark(*cell[:2]) for cell in cells}
    configs = catalog.featurizer_configs(SWEEP["featurizer"])
    columns = {name: describe(name, config).columns for name, config in configs.items()}
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))

    def plain_rmse(cell):
        train, test = data[cell].train.rows, data[cell].test.rows
        table = plain_features(cell[2], [*train["smiles"], *test["smiles"]], columns[cell[2]])
        forest = plain_forest(-1).fit(table[: len(train)], train["value"])
        return np.sqrt(np.mean((forest.predict(table[len(train) :]) - test["value"]) ** 2))

    _, theirs = compare(
        lambda: command("run", "-m", *choices(SWEEP)),
        lambda: {cell: plain_rmse(cell) for cell in cells},
    )
    stored = map(records.read_record, records.record_folders(tmp_path / "results"))
    ours = {(r.task.name, r.train.name, r.featurizer): r.scores.rmse for r in stored}
    benchmark.extra_info["largest_rmse_difference"] = max(abs(ours[c] - theirs[c]) for c in cells)
    # A descriptor's last bit can change a tie, and from there on the forests differ as by seed.
    assert ours == pytest.approx(theirs, abs=0.05)
