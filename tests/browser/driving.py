"""Running the app and working its pages, for the browser tests and the benchmarks."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=30_000)


# What each running server has written to its terminal.
_LOGS = []


def require_no_faults():
    """A page turns a fault into a sentence and carries on, so only the server's log shows every one."""
    written = "".join(log.read() for log in _LOGS)
    assert "Traceback" not in written, written


@contextmanager
def running(command, **options):
    """Yields a server's process and the address that it prints."""
    with (
        TemporaryDirectory() as folder,
        (path := Path(folder, "log")).open("w") as errors,
        path.open() as log,
    ):
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, text=True, **{"cwd": ROOT} | options
        )
        _LOGS.append(log)
        try:
            found = next(filter(None, (re.search(r"http://\S+", line) for line in process.stdout)), None)
            assert found, log.read()
            yield process, found[0].rstrip("/") + "/"
            require_no_faults()
        finally:
            _LOGS.remove(log)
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


def wait_until(condition, seconds=60):
    """For the state of a server, which Playwright cannot see."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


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


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    idle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    idle(page)


def upload(page, name, content, box=0):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator('input[type="file"]').nth(box).set_input_files(file)


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_bytes()


def export(page, name):
    """Download from the Export menu, and close it."""
    press(page, "Export")
    content = download(page, page.get_by_role("button", name=name, exact=True))
    page.keyboard.press("Escape")
    return content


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

    def pixel_of_rank(self, rank):
        """In a neighbourhood. In one step, as a redraw replaces the marker."""
        script = (
            "(marks, rank) => marks.querySelector(`[data-rank='${rank}']`).getBoundingClientRect().toJSON()"
        )
        box = self.settled().part("marks").evaluate(script, rank)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def query(self):
        return [float(self.part(axis).input_value()) for axis in "xy"]

    def k(self):
        return int(self.root.get_attribute("data-k"))
