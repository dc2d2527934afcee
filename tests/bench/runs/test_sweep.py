import os
import shutil
import subprocess
import sys

import pytest
from omegaconf import OmegaConf

from bench import catalog, cli, records
from bench.runs import suites
from bench.runs.launcher import threads_for_job
from bench.runs.overrides import expand
from bench.runs.recipe import Recipe


def test_a_sweep_skips_nonsense_survives_a_failure_and_ends_with_a_summary(toy):
    sweep = toy.start("-m", "train=toy,d300", "model.fault=segfault,null")
    out, err = sweep.communicate()
    assert sweep.returncode == 1
    assert "d300 is a training set for solubility_tight and solubility_loose, not for toy" in err
    assert err.splitlines()[-1] == "Summary: 1 done, 2 skipped, 1 failed."
    (folder,) = records.record_folders(toy.results)
    assert folder.name in out
    assert "what a model prints" not in out
    assert records.read_record(folder).run.notes["tensorflow"] is False


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["model=rf", "featurizer=graph"], "rf takes fingerprint or table features"),
        (["model=gse"], "no melting point is supplied"),
        (["+model.only_for=[melting_open]"], "noisy is only for melting_open"),
        (["+featurizer.atoms.only_for=[melting_open]"], "atoms is only for melting_open"),
    ],
)
def test_a_pairing_that_makes_no_sense_is_skipped(toy, words, reason):
    outcome = toy.run(*words)
    assert outcome.status == "skipped"
    assert reason in outcome.reason


def test_a_seed_gives_the_same_predictions_alone_and_in_a_sweep(toy, other, new_cache):
    new_cache("sweep")
    assert toy.cli("-m", "model=lightgbm,rf", "featurizer=atoms", "seed=0,1") == 0
    new_cache("alone")
    for model in ("rf", "lightgbm"):
        other.run(f"model={model}", "featurizer=atoms", "seed=1")
    assert len(other.stored()) == 2
    assert all(toy.stored()[run_id] == alone for run_id, alone in other.stored().items())
    assert len({scores.rmse for scores, *_ in toy.stored().values()}) == 4


@pytest.mark.parametrize(
    ("word", "message"),
    [
        ("model=lightgmb", "Did you mean lightgbm?"),
        ("featurizer=morgan", "Did you mean ecfp"),
        ("sed=1", "sed"),
        ("seed=-1", "seed must be a whole number"),
        ("seed=1,2", "multirun"),
        ("train_range=5", "train_range must be [low,high]"),
        ("suite=quik", "Did you mean quick?"),
        ("mp (1).csv", "mp (1).csv"),
        ("resample=1", "resample needs a protocol"),
    ],
)
def test_bad_usage_is_status_2_with_the_cause(toy, word, message, capsys):
    assert toy.cli(word) == 2
    assert message in capsys.readouterr().err


def test_missing_data_is_named_and_the_rest_still_runs(
    toy, new_cache, tmp_path, monkeypatch, capsys
):
    new_cache()
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    assert toy.cli("-m", "task=solubility_tight,toy", "model=mean") == 1
    err = capsys.readouterr().err
    assert "BENCH_MIRROR" in err
    assert "Summary: 1 done, 1 without data." in err
    assert (
        cli.main(["run", "-cd", str(toy.folder), "suite=partly_public", f"results={toy.results}"])
        == 1
    )


def test_a_missing_extra_names_the_install_command(toy, monkeypatch):
    monkeypatch.setattr("bench.catalog.building._is_installed", lambda extra: False)
    assert 'pip install ".[deep]"' in toy.run("model=graphconv").reason


def test_hydras_own_flags_work(toy, capsys):
    assert toy.cli("model=rf", "--cfg", "job") == 0
    assert "min_samples_leaf: 1" in capsys.readouterr().out


def test_given_overrides_replace_a_suites_own():
    for sweep in suites.sweeps("quick", ["model=esol", "seed=2"]):
        assert [word for word in sweep if word.startswith("model=")] == ["model=esol"]
        assert "seed=2" in sweep


@pytest.mark.parametrize("suite", catalog.names("suite"))
def test_every_suite_composes_to_distinct_runs(suite):
    keys = [(recipe.pairing_key, recipe.config["seed"]) for recipe in suites.recipes(suite)]
    assert len(keys) == len(set(keys)) > 0


def test_list_describes_each_option(capsys):
    assert cli.main(["list", "models"]) == 0
    assert "Random forest" in capsys.readouterr().out


def test_help_imports_no_heavy_library():
    code = "import sys, bench.cli; print({'numpy', 'hydra', 'rdkit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("launcher", "threads"),
    [
        ({}, 8),
        ({"n_jobs": 2}, 4),
        ({"n_jobs": -1}, 1),
        ({"n_jobs": 16}, 1),
        ({"cpus_per_task": 3}, 3),
        ({"cpus_per_task": None}, 1),
        ({"ray": {"remote": {"num_cpus": 2}}}, 2),
    ],
)
def test_threads_are_divided_among_jobs(launcher, threads):
    assert threads_for_job(OmegaConf.create(launcher), 8) == threads


def test_a_setting_may_belong_to_the_swept_models_alone(toy):
    assert toy.cli("-m", "model=noisy,epochs", "+model.only_for=[toy]") == 0
    assert toy.cli("-m", "model=lightgbm,rf", "model.n_estimators=5", "featurizer=atoms") == 0
    words = expand(["model=lightgbm,nn", "model.learning_rate=0.01"], multirun=True)
    assert [Recipe.compose(each).estimator["learning_rate"] for each in words] == [0.01, 0.01]


def test_paths_may_hold_any_letters_on_any_terminal(toy, tmp_path):
    folder = tmp_path / "Müller's (new), 実験"
    shutil.copytree(toy.folder, folder / "conf")
    command = ["run", "-m", "--config-dir", folder / "conf", "task=toy", "model=noisy"]
    command += [f"results={folder / 'résultats (1)'}", "task.title='Löslichkeit ±'"]
    done = subprocess.run(
        [sys.executable, "-m", "bench", *command],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert len(records.record_folders(folder / "résultats (1)")) == 1
