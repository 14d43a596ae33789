"""One site for the whole run, opened from disk in Chromium: the disk allows a page the least.

A test marked `everywhere` also runs in Firefox, and both over HTTP. TDCOURSE_FROM=http serves all.
TDCOURSE_SITE names a site that is already built. TDCOURSE_BROWSER names Chromium's program.
With no browser these tests are skipped, unless TDCOURSE_REQUIRE_BROWSER is set.
"""

import os
import re
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tdcourse.book.chromium import find_chromium
from tdcourse.book.serve import make_server
from tdcourse.cli import main

PLACES = [("chromium", "http"), ("chromium", "disk"), ("firefox", "http"), ("firefox", "disk")]


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("everywhere"):
        metafunc.parametrize(("browser", "site_url"), PLACES, indirect=True, scope="module")


def go_without(reason):
    (pytest.fail if os.environ.get("TDCOURSE_REQUIRE_BROWSER") else pytest.skip)(reason)


def launch(playwright, name):
    if name == "chromium":
        program, options = find_chromium(playwright), {}
    else:
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        options = {"channel": "moz-firefox"}  # the stock Firefox
    if program is None:
        go_without(f"no {name} for the browser tests; see docs/install.md")
    return getattr(playwright, name).launch(executable_path=program, **options)


# Not for the whole run: while Playwright is open, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser(request):
    with sync_playwright() as playwright:
        browser = launch(playwright, getattr(request, "param", "chromium"))
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("TDCOURSE_SITE"):
        return Path(built).resolve()
    out = tmp_path_factory.mktemp("site")
    assert main(["build", "--out", str(out)]) == 0
    return out


@pytest.fixture(scope="session")
def served(site, tmp_path_factory):
    """The site under a subpath, as GitHub Pages serves it."""
    folder = tmp_path_factory.mktemp("server")
    shutil.copytree(site, folder / "someone" / "course")
    with make_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/someone/course/"
        server.shutdown()


@pytest.fixture(scope="module")
def site_url(request, site):
    place = getattr(request, "param", os.environ.get("TDCOURSE_FROM", "disk"))
    return request.getfixturevalue("served") if place == "http" else f"{site.as_uri()}/"


@pytest.fixture
def page(browser, site, site_url):
    """A desktop window. A console error, a failed request or an outside one fails the test."""
    faults = []
    ours = "|".join(map(re.escape, [site_url, site.as_uri(), "data:", "blob:"]))

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    context = browser.new_context(viewport={"width": 1400, "height": 900})
    context.route(re.compile(f"^(?!{ours})"), refuse)  # a pattern spares our own requests the trip
    context.on("response", lambda got: got.status < 400 or faults.append(f"{got.status} {got.url}"))
    context.on("console", lambda message: message.type != "error" or faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield context.new_page()
    context.close()
    assert faults == []
