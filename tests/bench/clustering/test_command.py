import logging

import pandas as pd
import pytest

from bench.cli import main


@pytest.fixture
def file(tmp_path):
    rows = [f"{n:03},{'C' * n}O" for n in range(7, 19)] + ["=bad,CC O", "NA,c1ccccc1", "none,"]
    (path := tmp_path / "molecules.csv").write_text("\n".join(["ID,SMILES", *rows]), "utf-8")
    return path


def cluster(file, *flags):
    out = file.with_name("out.csv")
    assert main(["cluster", str(file), "--out", str(out), *flags]) == 0
    return pd.read_csv(out, dtype=str, keep_default_na=False)


@pytest.mark.parametrize("flags", [["--method", "butina"], ["--method", "ward", "--clusters", "2"]])
def test_every_row_gets_a_cluster_or_a_reason(file, flags, caplog):
    caplog.set_level(logging.INFO)
    found = cluster(file, *flags)
    assert list(found) == ["id", "smiles", "cluster", "problem"]
    assert list(found["id"][[0, 12, 13]]) == ["007", "'=bad", "NA"]
    assert list(found["cluster"]) == ["0"] * 12 + ["", "1", ""]
    assert ((found["cluster"] == "") == (found["problem"] != "")).all()
    assert "Row 14 has no cluster" in caplog.text
    assert "15 rows: 13 in 2 clusters, 2 without" in caplog.text


def test_low_bias_adds_the_split(file):
    counts = cluster(file, "--low-bias")["split"].value_counts().to_dict()
    assert counts == {"train": 8, "test": 4, "dropped": 1, "": 2}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--clusters", "3"], "--clusters needs --method ward"),
        (["--method", "ward", "--cutoff", "0.4"], "--cutoff needs --method butina"),
        (["--seed", "1"], "--seed needs --low-bias"),
        (["--cutoff", "2"], "between 0 and 1"),
        (["--smiles", "ID"], "no structure that can be read"),
    ],
)
def test_bad_usage_is_explained(file, flags, message, capsys):
    assert main(["cluster", str(file), *flags]) == 2
    captured = capsys.readouterr()
    assert message in captured.err
    assert not captured.out


def test_the_input_is_never_overwritten(file):
    before = file.read_bytes()
    assert main(["cluster", str(file), "--out", str(file)]) == 2
    assert file.read_bytes() == before
