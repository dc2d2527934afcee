"""Tables are compiled as a paper would include them."""

import os
import re
import shutil
import subprocess

import pytest

from bench.leaderboard import latex
from bench.leaderboard.entries import REFERENCE, boards_of, load_entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.ranking.methods import rank
from bench.leaderboard.ranking.stored import Stored
from bench.leaderboard.site.build import build_site
from bench.leaderboard.site.overview import Overview
from bench.records.schema import Leaks

PROPERTIES = ("solubility", "melting_point")
HOSTILE = r"\input{/x} $a_b^c$ 100% & #1 ~ <b> [x] é ß µM Δ 水 " + "W" * 60


@pytest.fixture
def compiled(tmp_path):
    """The text of the pages. Anything too wide or too long for an article's page is a failure."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs pdflatex and pdftotext")

    def compile(tables, options=""):
        head = rf"\documentclass[{options}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
        source = f"{head}\nText.\n{tables}\n\\end{{document}}\n"
        (tmp_path / "paper.tex").write_text(source, encoding="ascii")
        command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True)
        log = (tmp_path / "paper.log").read_text(encoding="latin-1")
        assert done.returncode == 0, log[-2000:]
        assert re.findall("Overfull.*|Float too large.*", log) == []
        command = ["pdftotext", "-layout", "paper.pdf", "-"]
        return subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")

    return compile


@pytest.mark.parametrize("options", ["", "twocolumn"])
def test_a_board_has_ranks_ties_and_the_overlap_warning(world, compiled, tmp_path, options):
    world.run("best", 10, audit=Leaks(overlap_ids=["test-00", "test-01"]))
    world.run("close", 10.5, draw=1)
    world.run("poor", 40, draw=2, name=HOSTILE)
    site = build_site(world.results, tmp_path / "site", reference=False).parent
    text = compiled((site / "boards/made_up-test.tex").read_text(), options)
    assert re.search(r"RMSE +95%.* MAE +Bias +SDEP", text)
    assert re.search(r"1 +best \(.*10\.00 .* best\n", text)
    assert re.search(r"2 +close .*10\.50 .* tied\n", text)
    assert re.search(r"3 +\\input\{/ ?x\}.* worse\n", text)
    assert "trained" in text and "molecules)" in text


def test_every_reference_board_fits_with_all_its_rows(compiled):
    boards = boards_of(load_entries(reference=True))
    text = compiled(latex.document([latex.board(board, None) for board in boards]))
    assert len(re.findall(r"\d +(?:best|–|not.*)\n", text)) == sum(len(b.listed) for b in boards)
    assert "unclear)" in text


def test_the_rankings_across_test_sets_fit(compiled):
    entries, evidence = load_entries(reference=True), Evidence(scores_only=True)
    rankings = [rank(entries, name, evidence, Stored.read(REFERENCE)) for name in PROPERTIES]
    text = compiled(latex.document([latex.table(*Overview(r).table()) for r in rankings]))
    assert "Solubility: methods ranked" in text and "Melting point: methods ranked" in text


def test_many_wide_tables_fit(compiled):
    headers = ["Method", *(f"Set {number}" for number in range(9))]
    rows = [["a_long/name+with+many+parts " * 3, *["-123.45 (-130.00 to -110.00)"] * 9]] * 2
    assert "Table 60" in compiled(latex.document([latex.table("Wide", headers, rows)] * 60))
