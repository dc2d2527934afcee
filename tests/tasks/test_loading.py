"""What loading a set costs, and what it says when it cannot."""

import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from bench import catalog
from bench.errors import DataUnavailable
from bench.tasks import solubility
from bench.tasks.public import public_files
from bench.tasks.solubility import pools

TASKS = ["solubility_tight", "solubility_loose", "melting_point", "melting_open"]
WIDE = [f"solubility_{name}" for name in ("drugs", "az", "biogen", "expansion", "tdc")]


@pytest.mark.parametrize("task", TASKS + WIDE)
def test_a_task_has_a_card_with_credit_and_licence(task):
    card = (files(catalog.data_config(task)[0]["card"]) / "card.md").read_text(encoding="utf-8")
    assert "## Credit and licence" in card
    assert "](https://" in card


def test_the_mirror_covers_every_pinned_file():
    pinned = {
        checksum
        for module in Path(solubility.__file__).parents[1].rglob("*.py")
        for checksum in re.findall(r'"([0-9a-f]{64})"', module.read_text(encoding="utf-8"))
    }
    assert {file.checksum for file in public_files()} == pinned


@pytest.mark.parametrize("task", TASKS[:3])
def test_absent_data_is_named_with_the_way_to_get_it(task, tmp_path, monkeypatch):
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    monkeypatch.setenv("BENCH_CACHE", str(tmp_path / "cache"))
    message = r"Cannot get the .* Download https://.* BENCH_MIRROR=FOLDER"
    with pytest.raises(DataUnavailable, match=message):
        catalog.load_benchmark(task)
    with pytest.raises(DataUnavailable, match=message):
        catalog.build(catalog.data_config(task)[0]["fetch"])


@pytest.mark.public_data
def test_the_smaller_sets_do_not_read_aqsoldb(monkeypatch):
    clean_table, read = pools._clean_table, []
    monkeypatch.setattr(pools, "_clean_table", lambda name: read.append(name) or clean_table(name))
    pools.pool("d2999")
    assert read == ["first_challenge", "dls100", "lovric", "raevsky", "wang"]


@pytest.mark.public_data
def test_a_cached_set_loads_without_its_sources_or_heavy_imports(tmp_path, monkeypatch):
    solubility.load_rebuilt("d300")
    monkeypatch.setenv("BENCH_MIRROR", str(tmp_path))
    script = (
        "import sys; from bench.tasks.solubility import load_rebuilt;"
        "print(len(load_rebuilt('d300')), *{'rdkit', 'pooch', 'requests'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["300"]
