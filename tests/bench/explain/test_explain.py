import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from bench import catalog
from bench.cli import main
from bench.explain.explain import explain
from bench.explain.held_out import error_draws, hold_out
from bench.explain.importance import gini_importance, permutation_importance
from bench.explain.shuffling import choose_targets
from bench.runs import jobs
from bench.runs.restore import restore
from bench.runtime import workers

EXAMPLE = "CCc1ccc(CCF)cc1"
SHIFT = 1.0


@pytest.fixture(scope="module")
def forest(run):
    return run("model=rf", "model.n_estimators=15")


@pytest.fixture(scope="module")
def folder(results, forest):
    options = ["--smiles", EXAMPLE, "--shift", str(SHIFT), "--molecules", "12"]
    with pytest.MonkeyPatch.context() as patch:
        load = catalog.benchmark_of

        def without_test_set(*configs):
            benchmark = load(*configs)
            return replace(benchmark, test=None)

        patch.setattr(catalog, "benchmark_of", without_test_set)
        assert main(["explain", forest, *options, "--results", str(results)]) == 0
    return results / "reports" / f"explain-{forest}"


def test_the_page_is_made_without_the_test_set_and_says_what_does_not_apply(folder, forest):
    assert json.loads((folder / "report.json").read_text())["run_id"] == forest
    page = (folder / "index.html").read_text(encoding="utf-8")
    assert "Grad-CAM needs a graph convolution model" in page
    assert "no learned embedding" in page


def test_the_error_falls_with_more_data(folder):
    curve = pd.read_csv(folder / "learning-curve.csv")
    assert curve["molecules"].is_monotonic_increasing
    assert curve["high"].iloc[-1] < curve["low"].iloc[0]
    assert curve["RMSE"].between(curve["low"], curve["high"]).all()


def test_counterfactuals_move_the_prediction(folder, results, forest):
    found = pd.read_csv(folder / "counterfactuals.csv")
    own = found[found["original"] == EXAMPLE]
    rows = pd.DataFrame({"smiles": [EXAMPLE, *own["smiles"]]}).rename(index=str)
    original, *mutants = restore(forest, results).model.values(rows)["prediction"]
    changes = np.array(mutants) - original
    assert changes == pytest.approx(own["change"].to_numpy())
    assert np.abs(changes).min() >= SHIFT
    assert found["mutations"].between(1, 3).all()
    truth = 2 * own["smiles"].str.count("Cl") - 2 * own["smiles"].str.count("O")
    assert truth[changes > 0].mean() > 0 > truth[changes < 0].mean()
    assert min((changes > 0).sum(), (changes < 0).sum()) >= 3


def test_the_summary_finds_the_fragments_that_were_put_in(folder):
    net = pd.read_csv(folder / "fragments.csv").set_index("fragment")["net"]
    assert net["fr_Al_OH"] < -0.5
    assert net["fr_halogen"] > 0.3


def test_shuffling_a_block_or_its_deciding_column_costs_most(results, run):
    fitted = restore(run("model=rf", "model.n_estimators=15", "featurizer=[ecfp,molan]"), results)
    targets = workers.call(choose_targets, fitted, 0)
    names = [target.name for target in targets]
    assert names[:2] == ["ecfp (all)", "molan (all)"]
    table = permutation_importance(hold_out(fitted, targets, 0), targets, "rmse")
    assert table["low"].iloc[0] > 0
    assert table["feature"].iloc[0].endswith("(all)")


def test_a_model_without_features_has_nothing_to_explain(results, run):
    page = explain(run("model=mean"), molecules=2, results=results).read_text(encoding="utf-8")
    assert "do not show that more data" in page
    assert "no columns of features" in page
    assert "mutants, 0 are such" in page


def test_errors_follow_the_tasks_metric():
    residuals = np.array([[3.0, -4.0], [1.0, 1.0]])
    assert error_draws(residuals, "rmse")[0] == pytest.approx([12.5**0.5, 1])
    assert error_draws(residuals, "mae")[0] == pytest.approx([3.5, 1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--smiles", "C1CC"], "Cannot explain 'C1CC'"),
        (["--shift", "nan"], "--shift must be above 0"),
        (["--molecules", "-1"], "--molecules must be"),
        ([], "There is no run"),
    ],
)
def test_bad_input_is_named(tmp_path, capsys, options, message):
    assert main(["explain", "absent", *options, "--results", str(tmp_path)]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.public_data
def test_logp_comes_first_on_solubility(tmp_path):
    settings = ["task=solubility_tight", "train=d2999", "model=rf", "model.n_estimators=20"]
    fitted = restore(jobs.run([*settings, f"results={tmp_path}"]).run_id, tmp_path)
    targets = workers.call(choose_targets, fitted, 0)
    shuffled = permutation_importance(hold_out(fitted, targets, 0), targets, "rmse")
    assert workers.call(gini_importance, fitted)["feature"].iloc[0] == "rdkit:MolLogP"
    assert shuffled["feature"].iloc[0] == "rdkit:MolLogP"
