"""The command, on a user's own small task."""

from importlib.util import find_spec

import pandas as pd
import pytest

from bench.chem.parse import parse_smiles
from bench.cli import main

needs_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the deep extra")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, chains):
    folder = tmp_path_factory.mktemp("generation")
    chains.to_csv(folder / "chains.csv")
    (folder / "library (1).csv").write_text("Name;SMILES\na;C1CCCCC1\nb;CC(C)CO\nc;not one\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCH_DATA", str(folder / "data"))
        patch.chdir(folder)
        add = ["data", "add", "chains.csv", "--name", "chains", "--target", "value"]
        assert main([*add, "--split", "random"]) == 0
        yield folder


@pytest.fixture
def command(folder, tiny):
    settings = [f"--set={name}={value}" for name, value in tiny.items()]
    start = ["generate", "--task", "chains", "--count", "100", "--unlabelled", "library (1).csv"]
    return lambda *flags: main([*start, "--results", "it's here", *settings, *flags])


@needs_tensorflow
def test_samples_follow_the_range_and_a_finished_training_is_reused(command, folder, capsys):
    assert command("--range", "20", "40", "--range", "100", "130") == 0
    printed = capsys.readouterr().out
    (report,) = (folder / "it's here" / "reports").iterdir()
    samples = pd.read_csv(report / "samples.csv")
    assert list(samples.columns[:2]) == ["id", "smiles"]
    assert len(samples) == 200
    assert samples["aimed"].between(samples["low"], samples["high"]).all()

    valid = samples[samples["valid"]]
    atoms = valid["smiles"].map(lambda smiles: parse_smiles(smiles).GetNumAtoms())
    assert atoms.groupby(valid["low"]).mean().diff()[100] > 4
    judged = valid.groupby("low")["judged"].mean().diff()[100]
    assert judged > 40
    assert f"{judged:.4g}" in printed
    test = pd.read_csv(report / "latent.csv")
    error = (test["prediction"] - test["value"]).abs().mean()
    assert error < 15  # the mean's is 35
    assert f"MAE {error:.4g}" in printed
    assert "latent.png" in (report / "index.html").read_text()

    assert command("--range", "100", "130", "--out", "again") == 0
    again = pd.read_csv(folder / "again" / "samples.csv")
    assert again["smiles"].equals(samples["smiles"][100:].reset_index(drop=True))
    assert printed.splitlines()[-2] in capsys.readouterr().out  # the same CPU time

    before = (folder / "again" / "samples.csv").read_bytes()
    assert command("--range", "20", "40", "--out", "again", "--unlabelled=again/samples.csv") == 2
    assert (folder / "again" / "samples.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--range 90 80", "lower end first"),
        ("--range 20 40", "given twice"),
        ("--range 300 350", "outside the training values"),
        ("--range nan 5", "finite"),
        ("--count 0", "count cannot be 0"),
        ("--count 100001", "100000"),
        ("--seed -1", "seed cannot be -1"),
        ("--preset smal", "Did you mean small"),
        ("--set epoch=3", "Did you mean epochs"),
        ("--set latent=wide", "latent cannot be 'wide'"),
        ("--set decoder_units=1000000", "GB of memory"),
        ("--out .", "new or empty folder"),
        ("--unlabelled absent.csv", "absent.csv"),
        pytest.param("--unlabelled chains.csv", "no structure to train on", marks=needs_tensorflow),
    ],
)
def test_bad_input_is_refused(command, capsys, flags, message):
    assert command("--range", "20", "40", *flags.split()) == 2
    assert message in capsys.readouterr().err
