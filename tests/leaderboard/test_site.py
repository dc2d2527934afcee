import json
import re
from urllib.parse import unquote

import pandas as pd
import pytest

from bench.errors import BenchError, InputError
from bench.leaderboard import entries
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.refresh import store_comparisons
from bench.leaderboard.site import build

BOARD = "boards/made_up-test"


@pytest.fixture
def reference(world, tmp_path, monkeypatch):
    folder = tmp_path / "reference"
    for module in (entries, build):
        monkeypatch.setattr(module, "REFERENCE", folder)
    for draw, (model, error) in enumerate({"best": 10, "close": 10.5, "poor": 40}.items()):
        world.run(model, error, draw=draw, into=folder, validated=True)
    store_comparisons(folder, Evidence())
    return folder


@pytest.fixture
def site(world, reference, tmp_path):
    def make(**options):
        return build.build_site(world.results, tmp_path / "site", **options).parent

    return make


def ties(out):
    rows = json.loads((out / f"{BOARD}.json").read_text())
    return {row["name"]: row["tied_with_best"] for row in rows}


def test_own_records_join_the_reference_and_ties_are_marked(world, site):
    world.run("mine", 11, draw=5)
    assert ties(site()) == {"best": True, "close": True, "mine": True, "poor": False}
    assert ties(site(reference=False)) == {"mine": True}


def test_stored_ties_serve_without_data_but_only_for_their_own_field(world, site):
    world.available = False
    assert ties(site()) == {"best": True, "close": True, "poor": False}
    world.run("mine", 11, draw=5)
    out = site()
    assert set(ties(out).values()) == {None}
    assert "cannot be tested without the data" in (out / "index.html").read_text()
    assert "10.50" in (out / f"{BOARD}.html").read_text()


def test_records_on_changed_data_keep_a_table_of_their_own(world, site):
    world.change_labels()
    world.run("later", 5)
    pages = [path.read_text() for path in site().glob("boards/*.html")]
    assert sorted(("later" in page, "close" in page) for page in pages) == [
        (False, True),
        (True, False),
    ]


def test_a_task_without_a_noise_floor_or_card_is_served(world, site):
    world.task = world.task.model_copy(update={"noise_floor": None, "unit": "$<b>$"})
    world.run("mine", 11)
    out = site(reference=False)
    assert "noise floor" not in (out / f"{BOARD}.html").read_text()
    assert "supplied by whoever built" in (out / "data/made_up.html").read_text()
    assert not any("$<b>$" in page.read_text() for page in out.rglob("*.html"))


def test_every_address_is_relative_and_leads_to_a_file(world, site):
    report = world.results / "reports" / "data #1"
    report.mkdir(parents=True)
    about = {"kind": "analysis", "title": "A look", "task": "made_up", "run_id": "best-0"}
    (report / "report.json").write_text(json.dumps(about | {"files": ["index.html"]}))
    for name in ("index.html", "private notes.txt"):
        (report / name).write_text("text")
    out = site()
    for page in out.rglob("*.html"):
        for address in re.findall(r'(?:href|src)="([^"#][^"]*)"', page.read_text()):
            assert not address.startswith("/") and (page.parent / unquote(address)).is_file()
    assert "A look" in (out / "entries/best-0.html").read_text()
    assert [path.name for path in out.glob("reports/*/*")] == ["index.html"]


def test_errors_by_range_and_similarity_account_for_every_molecule(site):
    page = (site() / "entries/poor-2.html").read_text()
    tables = re.findall(r'class="plain bands".*?</table>', page, re.S)
    assert len(tables) == 2
    for table in tables:
        bands = re.findall(r'</th><td class="number">(\d+)</td><td class="number">([\d.]+)', table)
        assert sum(int(n) for n, _ in bands) == 48
        assert sum(int(n) * float(rmse) ** 2 for n, rmse in bands) / 48 == pytest.approx(1600, 1e-3)


def test_downloads_keep_formulas_as_text(world, site):
    world.run("mine", 1, name="=cmd|' /C calc'!A0")
    assert pd.read_csv(site() / f"{BOARD}.csv")["name"][0].startswith("'=")


def test_scores_only_publishes_nothing_about_a_molecule(site):
    site()
    out = site(scores_only=True)
    assert not any(b"test-00" in path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert not (out / "molecules").exists()


def test_a_rebuild_removes_only_its_own_stale_files(world, site):
    world.run("mine", 11)
    out = site()
    theirs = [out / "CNAME", out / "entries" / "notes.html"]
    for path in theirs:
        path.write_text("mine")
    site(reference=False)
    assert not (out / "entries/best-0.html").exists()
    assert [path.read_text() for path in theirs] == ["mine", "mine"]


@pytest.mark.parametrize("name", ["index.html", "static/page.css"])
def test_a_foreign_file_is_not_overwritten(site, tmp_path, name):
    theirs = tmp_path / "site" / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        site()
    assert [path for path in (tmp_path / "site").rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_text() == "mine"


def test_a_score_that_its_predictions_do_not_give_is_not_published(world, site):
    world.predictions(30).to_csv(world.run("mine", 5) / "predictions.csv")
    with pytest.raises(BenchError, match="stores a score of 5"):
        site()
