"""The site in headless Chromium: from a file, and from a server under a sub-path."""

import io
import json
import os
import shlex
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

from bench import build_site
from bench.leaderboard import figures
from bench.reports.drawing import ELEMENT_COLOURS

HOSTILE = """</title><img src=//x.invalid/a onerror="console.error('ran')">"""
FOREST, BOARD = "Random forest, descriptors", "boards/made_up-test.html"
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def site(world, tmp_path):
    """Three methods on two tasks, and one with weights on the first."""
    about = {"model": {"title": "Random forest", "summary": "Many trees. They vote."}}
    for task in ("made_up", "second"):
        if task != world.task.name:
            world.next_task(task, title="Second task")
        world.test.rows["name"] = HOSTILE + world.test.rows.index
        world.run("rf", 10, validated=True, about=about | {"rdkit": {"title": "descriptors"}})
        world.run("boosting", 10.5, draw=1, validated=True)
        world.run("odd", 40, draw=2, name=HOSTILE)
    world.run("weights", 20, draw=3, seen=8)
    publish, out = ["made_up", "second", "train"], tmp_path / "served" / "sub" / "path"
    return build_site(world.results, out, reference=False, publish=publish)


@pytest.fixture(params=["file", "server"])
def base(request, site):
    if request.param == "file":
        yield f"{site.as_uri()}/"
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/sub/path/"
        server.shutdown()


@contextmanager
def visit(browser, base, path="index.html", **options):
    """A page on which a console error, or a request that fails or leaves the site, is a failure."""
    faults, base = [], base if isinstance(base, str) else f"{base.as_uri()}/"
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: sent.url.startswith(base) or faults.append(sent.url))
        page.goto(base + path)
        yield page
    assert faults == []


def names(page):
    return page.locator("#ranking tbody tr:visible .name a")


def download(page, name):
    with page.expect_download() as started:
        page.locator(".downloads").get_by_text(name, exact=True).press("Enter")
    return started.value.path()


def svg_texts(source):
    return sorted(text.text for text in ElementTree.parse(source).iterfind(".//{*}text"))


def drawn_texts(figure):
    file = io.BytesIO()
    figure.savefig(file, format="svg")
    return svg_texts(io.BytesIO(file.getvalue()))


def test_from_the_answer_to_the_method_and_its_command(browser, site):
    with visit(browser, site, permissions=["clipboard-read", "clipboard-write"]) as page:
        answer = page.locator(".answer")
        expect(answer.locator("h2")).to_have_text(FOREST)
        expect(answer).to_contain_text("Tied with it: boosting.")
        expect(page.locator(".overall tbody tr").first.locator(".set")).to_have_text(["10.00"] * 2)
        answer.get_by_role("button", name="Copy").press("Enter")
        expect(answer.get_by_role("button")).to_have_text("Copied")
        assert page.evaluate("navigator.clipboard.readText()").startswith("bench predict rf-")
        page.get_by_role("link", name="Methods").click()
        page.get_by_label("Search").fill("random forest")
        page.locator("#methods tbody tr:visible a").click()
        expect(page.locator(".lede")).to_have_text("Many trees. They vote.")
        expect(page.locator("td.place")).to_have_text(["Rank 1 of 3, the best"] * 2)


def test_sort_filter_share_and_come_back(browser, base):
    with visit(browser, base) as page:
        page.get_by_role("link", name="Made-up melting: The test set").click()
        expect(page.locator(".lede")).to_contain_text("1 of the 2 others is tied")
        expect(names(page)).to_have_text([FOREST, "boosting", HOSTILE])
        page.get_by_role("button", name="RMSE", exact=True).click()
        page.keyboard.press("Enter")
        expect(names(page)).to_have_text([HOSTILE, "boosting", FOREST])
        page.get_by_label("Tied with the best").check()
        assert page.url.endswith("?sort=-rmse&tied=1")
        page.reload()
        expect(names(page)).to_have_text(["boosting", FOREST])
        page.get_by_role("link", name="Skip to the content").press("Enter")
        page.get_by_label("Tied with the best").uncheck()
        page.get_by_label("Search").fill("IMG")
        names(page).click()
        expect(page.locator("h1")).to_have_text(HOSTILE)
        expect(page.locator("[data-rank]")).to_have_text("Rank 3 of 3, worse than the best")
        page.go_back()
        expect(names(page)).to_have_text([HOSTILE])
        expect(page.get_by_label("Search")).to_have_value("IMG")
        page.go_back()
        expect(names(page)).to_have_text(["boosting", FOREST])
        expect(page.get_by_label("Tied with the best")).to_be_checked()
        expect(page.get_by_label("Search")).to_have_value("")


def test_downloads_follow_the_filter_and_figures_are_those_of_python(browser, site, world):
    with visit(browser, site, BOARD) as page:
        for name, suffix in (
            ("CSV", "csv"),
            ("JSON", "json"),
            ("Markdown", "md"),
            ("LaTeX", "tex"),
        ):
            whole = (site / BOARD).with_suffix(f".{suffix}")
            assert download(page, name).read_bytes() == whole.read_bytes()
        drawn = figures.ranking("test", world.results, reference=False)
        assert svg_texts(download(page, "SVG")) == drawn_texts(drawn)
        page.wait_for_timeout(1100)  # Chromium drops a page's eleventh download within a second
        page.get_by_label("Search").fill("random forest")
        assert pd.read_csv(download(page, "CSV"))["title"].tolist() == [FOREST]
        assert len(json.loads(download(page, "JSON").read_text())) == 1
        for name in ("Markdown", "LaTeX", "SVG"):
            text = download(page, name).read_text(encoding="utf-8")
            assert "Random forest" in text and "boosting" not in text
        pdf = download(page, "PDF")
        assert b"/MediaBox [0 0 240." in pdf.read_bytes() and b"/FontFile2" in pdf.read_bytes()
        if shutil.which("pdftotext"):
            assert FOREST in subprocess.check_output(["pdftotext", pdf, "-"], text=True)
        page.goto(f"{site.as_uri()}/entries/rf-0.html")
        assert svg_texts(download(page, "SVG")) == drawn_texts(
            figures.parity("rf-0", world.results)
        )


def test_a_comparison_has_the_figures_of_the_command(browser, site, world, bench):
    with visit(browser, site, "compare/second-second.html") as page:
        for a, b in (("odd-5", "rf-3"), ("rf-3", "boosting-4"), ("boosting-4", "weights-6")):
            page.get_by_label("Entry A").select_option(a)
            page.get_by_label("Entry B").select_option(b)
            page.reload()
            expect(page.locator(".command code")).to_have_text(f"bench compare {a} {b}")
            _, out, _ = bench("compare", a, b, "--results", world.results, "--format", "json")
            [found] = json.loads(out)["sets"]
            expect(page.locator("#difference span")).to_have_text(f"{found['difference']:+.2f}")
            interval = f"{found['low']:+.2f} to {found['high']:+.2f}"
            expect(page.locator("#difference small")).to_contain_text(interval)
            assert ("tied" in page.locator("#verdict").inner_text()) == found["tied"]
            furthest = [molecule["name"] for molecule in found["molecules"][:6]]
            expect(page.locator(".molecules b")).to_have_text(furthest)
        expect(page.locator("#verdict")).to_contain_text("The 8 molecules that pretrained weights")
        assert svg_texts(download(page, "SVG")) == drawn_texts(
            figures.comparison(a, b, world.results)
        )
        both = pd.read_csv(download(page, "CSV"))
        assert [name.split(" (")[0] for name in both] == [
            *("id", "name", "smiles", "measured", "A: boosting", "B: weights")
        ]


def test_the_steps_of_add_yours_end_in_an_entry(browser, site, world, bench, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with visit(browser, site, "boards/second-second.html") as page:
        page.locator("main").get_by_role("link", name="Add yours").click()
        steps = page.locator(".steps:visible")
        molecules = pd.read_csv(site / steps.get_by_role("link").get_attribute("href"))
        commands = steps.locator(".command code").all_inner_texts()
        assert steps.get_by_role("button", name="Copy").count() == len(commands)
    assert list(molecules) == ["id", "name", "smiles"]
    molecules.assign(prediction=400 + molecules.index).to_csv("predictions.csv", index=False)
    world.train.rows.to_csv("train.csv")
    for command in (command for command in commands if command.startswith("bench score")):
        assert bench(*shlex.split(command)[1:])[0] == 0
    assert bench("verify", "--results", "leaderboard/reference")[0] == 0
    [record] = tmp_path.glob("leaderboard/reference/*/record.json")
    assert json.loads(record.read_text())["task"]["name"] == "second"


def test_the_parity_plot_shows_the_molecule_by_pointer_and_by_keyboard(browser, site, world):
    errors = (world.predictions(10)["prediction"] - world.test.rows["value"]).abs()
    with visit(browser, site, "entries/rf-3.html") as page:
        card = page.locator(".hover-card")
        page.locator("#parity > svg[tabindex]").press("ArrowRight")
        expect(card.locator("b")).to_have_text(HOSTILE + errors.idxmax())
        expect(page.locator(".molecules b").first).to_have_text(HOSTILE + errors.idxmax())
        page.locator(".picked").scroll_into_view_if_needed()
        spot = page.locator(".picked").bounding_box()
        page.keyboard.press("Escape")
        expect(card).to_be_hidden()
        page.mouse.move(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
        expect(card.locator("b")).to_have_text(HOSTILE + errors.idxmax())
        assert card.locator("svg line").count() > 0


@pytest.mark.parametrize("scripted", [False, True])
def test_every_page_fits_a_dark_phone_with_all_four_metrics(browser, site, scripted):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    kinds = {path.parent: path for path in site.glob("*/*.html")}
    with visit(browser, site, java_script_enabled=scripted, **phone) as page:
        for path in [*site.glob("*.html"), *kinds.values()]:
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name
            assert scripted or page.locator("form:visible, button:visible").count() == 0
        page.goto(f"{site.as_uri()}/{BOARD}")
        row = page.locator("#ranking tbody tr").first
        for cell in (".lead", *(f"[data-label={name}]" for name in ("MAE", "Bias", "SDEP"))):
            box = row.locator(cell).bounding_box()
            assert box["x"] >= 0 and box["x"] + box["width"] <= 360
        expect(page.locator(".legend dt")).to_contain_text(["RMSE", "MAE", "Bias", "SDEP"])
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 21, 20)"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_element_can_be_read(browser, site, scheme):
    swatches = "".join(
        f'<i class="structure" style="float:left;width:9px;height:9px;background:{colour}"></i>'
        for colour in ELEMENT_COLOURS.values()
    )
    with visit(browser, site, color_scheme=scheme) as page:
        page.evaluate("swatches => document.body.innerHTML = swatches", swatches)
        pixels = imread(io.BytesIO(page.screenshot()))[4, 4::9, :3]
    luminance = ((pixels + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722] + 0.05
    ratios = luminance[: len(ELEMENT_COLOURS)] / luminance[-1]
    assert all(max(ratio, 1 / ratio) >= 4.5 for ratio in ratios)
