import shutil

import pytest

from corefnn import views
from tests.views.browsing import SIZES

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture
def page(browser):
    """A tab that fails the test if a script throws or the page fetches anything."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def show(page, tmp_path):
    def show(*documents, size="desktop"):
        with (tmp_path / "page.html").open("w", encoding="utf-8") as stream:
            views.write_html(documents, stream)
        page.set_viewport_size(SIZES[size])
        page.goto((tmp_path / "page.html").as_uri())

    return show
