import json
import re
from urllib.parse import unquote

import pandas as pd
import pytest

from bench import build_site, catalog
from bench.errors import BenchError, InputError
from bench.leaderboard.evidence import Evidence
from bench.leaderboard.refresh import store_comparisons
from bench.leaderboard.site import build

BOARD = "boards/made_up-test"


@pytest.fixture
def reference(world, committed, monkeypatch):
    monkeypatch.setattr(build, "REFERENCE", committed)
    for draw, (model, error) in enumerate({"best": 10, "close": 10.5, "poor": 40}.items()):
        world.run(model, error, draw=draw, into=committed, validated=True)
    store_comparisons(committed, Evidence())
    return committed


@pytest.fixture
def site(world, reference, tmp_path):
    def make(out="site", **options):
        options = {"publish": ["made_up", "train"]} | options
        return build_site(world.results, tmp_path / out, **options)

    return make


def contents(out):
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*") if path.is_file()}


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
    (report / "report.json").write_text(
        json.dumps(about | {"files": ["index.html"], "own_molecules": False})
    )
    for name in ("index.html", "private notes.txt"):
        (report / name).write_text("text")
    out = site()
    for page in out.rglob("*.html"):
        for address in re.findall(r'(?:href|src)="([^"#?]+)', page.read_text()):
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
    assert "Scores only" in (out / "data/made_up.html").read_text()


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


def test_a_rebuild_leaves_what_has_not_changed_and_equals_a_first_build(world, site):
    out = site()
    kept = [out / "entries/poor-2.html", out / "pairs/poor-2.js", out / "static/font.js"]
    written = [path.stat().st_mtime_ns for path in kept]
    (out / "entries/close-1.csv").unlink()
    world.run("newcomer", 5, draw=4)
    world.run("best", 12, draw=6, seed=1)
    site()
    assert [path.stat().st_mtime_ns for path in kept] == written
    assert contents(out) == contents(site("fresh"))


def test_a_rebuild_notices_changed_predictions(world, site):
    folder = world.run("mine", 5)
    site()
    world.predictions(30).to_csv(folder / "predictions.csv")
    with pytest.raises(BenchError, match="stores a score of 5"):
        site()


def test_a_local_run_equal_to_a_reference_run_is_listed_once(world, site):
    world.run("best", 10, code_hash="newer", pairing_key="another")
    assert len(json.loads((site() / f"{BOARD}.json").read_text())) == 3


def test_the_docs_are_linked_only_where_they_exist(site):
    out = site()
    assert "docs/index.html" not in (out / "entries/best-0.html").read_text()
    (out / "docs").mkdir()
    (out / "docs/index.html").write_text("")
    assert "../docs/index.html" in (site() / "entries/best-0.html").read_text()


def test_a_board_shows_its_lines_its_ceiling_and_the_unseen_score(world, site, monkeypatch):
    world.task = world.task.model_copy(update={"ceiling": world.test.rows["value"].median()})
    world.run("pretrained", 8, seen=4)
    published = {"published_scores": [{"method": "Theirs", "score": 9.5, "source": "a paper"}]}
    monkeypatch.setattr(catalog, "data_config", lambda *_: (published, {"name": "train"}))
    page = (site() / f"{BOARD}.html").read_text()
    for words in (
        "Theirs 9.5 (a paper)",
        "50% of the test values sit at",
        "Unseen molecules, RMSE",
        "its weights saw 4 of the 48",
        "outside data</span></dt>",
    ):
        assert words in page


def test_the_front_page_names_a_better_method_that_lacks_a_set(world, site):
    world.next_task("second")
    world.run("best", 10, into=build.REFERENCE)
    assert "Ahead of it" not in (site() / "index.html").read_text()
    world.run("partial", 5, draw=1)
    assert re.search("Ahead of it.*>partial<", (site() / "index.html").read_text())
