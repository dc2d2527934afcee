"""The site in headless Chromium: from a file, and from a server under a sub-path."""

import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from bench.leaderboard.site.build import build_site

HOSTILE = """</title><img src=//x.invalid/a onerror="console.error('ran')">"""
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
    world.test.rows["name"] = HOSTILE + world.test.rows.index
    world.run("forest", 10, validated=True)
    world.run("boosting", 10.5, draw=1, validated=True)
    world.run("odd", 40, draw=2, name=HOSTILE)
    return build_site(world.results, tmp_path / "served" / "sub" / "path", reference=False).parent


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
def visit(browser, base, **options):
    """A page on which a console error, or a request that fails or leaves the site, is a failure."""
    faults = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda sent: sent.url.startswith(base) or faults.append(sent.url))
        page.goto(f"{base}index.html")
        yield page
    assert faults == []


def names(page):
    return page.locator("#ranking tbody tr:visible .name a")


def test_sort_filter_share_and_follow_links(browser, base):
    with visit(browser, base) as page:
        expect(page.locator(".card")).to_contain_text("1 of the 2 others is statistically tied")
        page.get_by_role("link", name="Full board").click()
        expect(names(page)).to_have_text(["forest", "boosting", HOSTILE])
        page.get_by_role("button", name="RMSE", exact=True).click()
        page.keyboard.press("Enter")
        expect(names(page)).to_have_text([HOSTILE, "boosting", "forest"])
        page.get_by_label("Tied with the best").check()
        assert page.url.endswith("?tied=1&sort=-rmse")
        page.reload()
        expect(names(page)).to_have_text(["boosting", "forest"])
        page.get_by_label("Tied with the best").uncheck()
        page.get_by_label("Search").fill("IMG")
        names(page).click()
        expect(page.locator("h1")).to_have_text(HOSTILE)
        page.go_back()
        expect(names(page)).to_have_text([HOSTILE])
        for link, heading in (
            ("Data card", "Made-up melting"),
            ("Method", "How to read the boards"),
        ):
            page.get_by_role("link", name=link, exact=True).click()
            expect(page.locator("h1")).to_have_text(heading)


def test_the_parity_plot_shows_the_molecule_by_pointer_and_by_keyboard(browser, site, world):
    errors = (world.predictions(10)["prediction"] - world.test.rows["value"]).abs()
    with visit(browser, f"{site.as_uri()}/") as page:
        page.locator(".winner a").click()
        card, plot = page.locator(".hover-card"), page.locator("#parity > svg")
        expect(page.locator("#parity figcaption")).to_be_visible()
        plot.press("ArrowRight")
        expect(card.locator("b")).to_have_text(HOSTILE + errors.idxmax())
        expect(page.locator(".molecules b").first).to_have_text(HOSTILE + errors.idxmax())
        spot = page.locator(".picked").bounding_box()
        plot.press("Escape")
        expect(card).to_be_hidden()
        page.mouse.move(spot["x"] + spot["width"] / 2, spot["y"] + spot["height"] / 2)
        expect(card.locator("b")).to_have_text(HOSTILE + errors.idxmax())
        assert card.locator("svg line").count() > 0


def test_a_dark_phone_without_javascript_gets_every_table_and_chart(browser, site):
    phone = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
    with visit(browser, f"{site.as_uri()}/", java_script_enabled=False, **phone) as page:
        for path, charts in (("index", 0), ("boards/made_up-test", 2), ("entries/forest-0", 2)):
            page.goto((site / f"{path}.html").as_uri())
            assert page.locator("svg.chart:visible").count() == charts
            assert page.locator("table:visible").count() > 0
            assert page.locator("form:visible").count() == 0
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(16, 21, 20)"
