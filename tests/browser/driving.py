"""Running the app and working its pages, for the browser tests and the benchmarks."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)


@contextmanager
def running(command, **options):
    """Yields a server's process and the address that it prints."""
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **{"cwd": ROOT} | options)
    try:
        found = next(filter(None, (re.search(r"http://\S+", line) for line in process.stdout)))
        yield process, found[0].rstrip("/") + "/"
    finally:
        process.terminate()
        try:
            process.wait(10)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def serving(*arguments, **options):
    command = [sys.executable, "-m", "knnviz.cli", "--port", "0", "--no-browser", *arguments]
    with running(command, **options) as (_, url):
        yield url


def idle(page):
    """Wait for Streamlit to finish running the page."""
    page.wait_for_timeout(200)
    expect(page.locator('[data-testid="stApp"]')).to_have_attribute("data-test-script-state", "notRunning")


def choose(page, label, option):
    """Pick from a select box."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    idle(page)


def go_to(page, title):
    page.get_by_role("link", name=title, exact=True).click()
    idle(page)


def upload(page, name, content, box=0):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator('input[type="file"]').nth(box).set_input_files(file)


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_bytes()


class Explore:
    """The map, as a visitor works it."""

    def __init__(self, page):
        self.page, self.root = page, page.locator(".kv-map")

    def part(self, name):
        return self.page.locator(f'[data-part="{name}"]')

    def settled(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        expect(self.root).to_have_attribute("data-answered", "true")
        return self

    @contextmanager
    def changing(self):
        """Around an action that gives the map a new model."""
        token = self.root.get_attribute("data-token")
        yield
        expect(self.root).not_to_have_attribute("data-token", token)
        self.settled()

    def ranges(self):
        return self.part("plot").evaluate("({layout}) => [layout.xaxis.range, layout.yaxis.range]")

    def pixel(self, x, y):
        """Where Plotly's own axes put a place."""
        return self.part("plot").evaluate(
            """(plot, [x, y]) => {
              const {left, top} = plot.getBoundingClientRect(), {xaxis, yaxis} = plot._fullLayout;
              return [left + xaxis._offset + xaxis.l2p(x), top + yaxis._offset + yaxis.l2p(y)];
            }""",
            [float(x), float(y)],
        )

    def hover(self, x, y):
        self.page.mouse.move(*self.pixel(x, y))
        return self.settled()

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))
        return self.settled()

    def highlighted(self, which="[data-row]"):
        return (
            self.part("marks")
            .locator(which)
            .evaluate_all("(marks) => marks.map((mark) => +mark.dataset.row)")
        )

    def query(self):
        return [float(self.part(axis).input_value()) for axis in "xy"]

    def k(self):
        return int(self.root.get_attribute("data-k"))
