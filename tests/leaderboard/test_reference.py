"""The committed reference: the challenge's entries, and what `refresh` derives from the records."""

import json
from statistics import fmean

import pytest

from bench import catalog
from bench.leaderboard import refresh
from bench.leaderboard.entries import REFERENCE, boards_of, load_entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.papers import challenge
from bench.leaderboard.papers.reproduction import reproduction_page
from bench.leaderboard.ranking.stored import Stored, field_key
from bench.leaderboard.submission.verification import verify

RENEW = "run `python -m bench.leaderboard.refresh`"


@pytest.fixture(scope="module")
def entries():
    return load_entries(REFERENCE)


@pytest.mark.public_data
@pytest.mark.parametrize(
    ("code", "task", "printed"),
    [  # R², RMSE, SDEP, bias and % within 0.5 log, from Conn's Tables 3 and 4
        ("JCSU_A", "solubility_tight", ["0.48 0.92 0.86 0.32 39"]),
        ("JCSU_B", "solubility_tight", ["0.37 1.01 0.92 0.41 39"]),
        ("JCSU_A", "solubility_loose", ["0.58 1.39 1.24 0.64 38", "0.65 0.93 0.89 0.26 46"]),
        ("JCSU_B", "solubility_loose", ["0.44 1.60 1.41 0.76 28", "0.32 1.29 1.22 0.42 31"]),
    ],
)
def test_conns_own_entries_score_as_printed(bench, tmp_path, code, task, printed):
    ids = catalog.load_test(task)[1].rows.index
    challenge.predictions_by_code()[code].loc[ids].to_csv(tmp_path / "entry.csv", index_label="id")
    (result,) = json.loads(
        bench("score", tmp_path / "entry.csv", "--task", task, "--format", "json")[1]
    )
    style = "{r2:.2f} {rmse:.2f} {sdep:.2f} {bias:.2f} {within:.0f}"
    assert [style.format(**part) for part in (result, *result["subsets"].values())] == printed


@pytest.mark.parametrize(("task", "mean"), [("solubility_tight", 1.14), ("solubility_loose", 1.62)])
def test_the_37_entries_have_the_mean_rmse_that_conn_reports(entries, task, mean):
    blind = [e for e in entries if e.record.kind == "challenge" and e.record.task.name == task]
    assert len(blind) == 37
    assert round(fmean(entry.error for entry in blind), 2) == mean
    assert all([path.name for path in entry.folder.iterdir()] == ["record.json"] for entry in blind)


@pytest.mark.public_data
def test_the_challenge_records_are_what_the_workbook_gives(entries):
    folders = [entry.folder for entry in entries if entry.record.kind == "challenge"]
    assert {verdict.status for verdict in verify(folders)} == {"verified"}


def test_unclear_declarations_are_marked(entries):
    records = {e.record.name: e.record for e in entries if e.record.kind == "challenge"}
    assert records["PMSA_C"].declaration.overlap_ruled_out
    assert records["YUMPU_A"].caveats == ["training overlap unclear"]
    assert "36 molecules" in records["SGURV"].caveats[0]


def test_ties_are_stored_for_the_present_entries(entries):
    assert set(Stored.read(REFERENCE).ties) == set(map(field_key, boards_of(entries))), RENEW


@pytest.mark.public_data
def test_the_reproduction_page_is_what_the_records_give(entries):
    assert refresh.PAGE.read_text(encoding="utf-8") == reproduction_page(entries, Evidence()), RENEW
