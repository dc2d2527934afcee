"""Runs the recipe of docs/own-model.md as it is written, on the made-up task."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from bench import cli, records

PAGE = (Path(__file__).parents[3] / "docs" / "own-model.md").read_text()


def test_the_documented_recipe_runs_and_goes_stale_when_its_code_changes(
    toy, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    shutil.copytree(toy.folder, "mine")
    for name, content in re.findall(r"`(mine/\S+)`:\n\n```\w+\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(content)
    (command,) = re.findall(r"```sh\nbench (.*?)\n```", PAGE)

    def summary():
        assert cli.main([*shlex.split(command.replace("melting_open", "toy")), "search=grid"]) == 0
        return capsys.readouterr().err.splitlines()[-1]

    def edit(name, old, new):
        Path(name).write_text(Path(name).read_text().replace(old, new))

    assert summary() == "Summary: 4 done."
    first = [records.read_record(folder) for folder in records.record_folders(Path("results"))]
    assert {record.featurizer for record in first} == {"trigrams", "ecfp+halogens"}
    assert all(record.scores.rmse < record.mean_baseline.rmse for record in first)

    edit("mine/shrunk.py", "return self\n", "return self  # a comment\n")
    assert summary() == "Summary: 4 done before."
    edit("mine/shrunk.py", "0.9 * self", "0.55 * self")
    assert summary() == "Summary: 2 done, 2 done before."
    assert len({scores.rmse for scores, *_ in toy.stored().values()}) == 6
    edit("mine/halogens.py", "symbols.count(symbol)", "3 * symbols.count(symbol)")
    assert summary() == "Summary: 2 done, 2 done before."
