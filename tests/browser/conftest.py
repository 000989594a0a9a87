"""A real server on loopback, and real Chromium with WebGL switched off."""

import os
import shutil

import pytest

from tests.browser.driving import CHROMIUM_FLAGS, Explore, require_no_faults, serving


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
        try:
            launched = playwright.chromium.launch(
                executable_path=path, args=[*CHROMIUM_FLAGS, "--disable-3d-apis"]
            )
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is not installed. Run: playwright install chromium")
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def server(browser):
    with serving() as url:
        yield url


@pytest.fixture
def visit(browser, server):
    """Opens a path as a new visitor. A fault on either side, or a request to another host, fails the test."""
    contexts, faults = [], []

    def open_page(path="", size=(1366, 768), at=server, **options):
        contexts.append(browser.new_context(viewport={"width": size[0], "height": size[1]}, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on(
            "request", lambda sent: sent.url.startswith((at, "blob:", "data:")) or faults.append(sent.url)
        )
        page.goto(at + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
    require_no_faults()


@pytest.fixture
def explore(visit):
    return lambda path="", **options: Explore(visit(path, **options)).settled()
