"""How soon each lesson opens, and each control answers, in Chromium.

A time runs from the click or key press, by the browser's own clock, to the frame after the figure is drawn.
"""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from playwright.sync_api import Page

from benchmarks.browsing import OURS, chromium, started
from benchmarks.timing import duration, table
from tests.browser.driving import idle

# A name alone is something to click. A slider comes with a key, and how often to press it.
# Every press reaches a value that the server has not yet been asked for.
WORK: dict[str, list[str | tuple[str, str, int]]] = {
    "2 What “near” means": [
        ("Minkowski p", "ArrowRight", 8),
        ("k", "ArrowRight", 8),
        "Unit",
        ("Unit across", "ArrowRight", 4),
        "Standardise",
    ],
    "3 Small k, large k": [
        ("k on the left", "ArrowRight", 8),
        ("k on the right", "ArrowLeft", 8),
        "Redraw the sample 15 times",
        ("k on the left", "ArrowRight", 8),
    ],
    "4 Bias and variance": [("k", "ArrowRight", 8), ("Scatter about the curve", "ArrowRight", 8)],
    "5 Many dimensions": [("Noise columns", "ArrowLeft", 7), ("k", "ArrowRight", 8)],
    "1 Step by step": [("Step", "ArrowRight", 10), ("k", "ArrowRight", 6), ("Step", "ArrowRight", 2)],
}

_WATCH = """() => {
  const react = Plotly.react;
  const ask = (event) => (window.asked = event.timeStamp);
  for (const input of ["keydown", "click"]) addEventListener(input, ask, true);
  Plotly.react = async (...parts) => {
    await react(...parts);
    requestAnimationFrame(() => setTimeout(() => window.drawn?.(performance.now() - window.asked)));
  };
}"""
_EXPECT = """() => {
  window.answer = new Promise((drawn, fail) => {
    window.drawn = drawn;
    setTimeout(() => fail(new Error("No figure was drawn")), 30000);
  });
}"""


def timed(page: Page, action: Callable[[], None]) -> float:
    page.evaluate(_EXPECT)
    action()
    milliseconds = page.evaluate("window.answer")
    idle(page)
    return milliseconds


def click(page: Page, text: str) -> float:
    return timed(page, page.get_by_text(text, exact=True).click)


def slide(page: Page, name: str, key: str, presses: int) -> list[float]:
    slider = page.get_by_role("group", name=name, exact=True).get_by_role("slider")
    return [timed(page, partial(slider.press, key)) for _ in range(presses)]


def _rows(page: Page) -> Iterator[list[str]]:
    for title, work in WORK.items():
        opening, slides = click(page, title), []
        for item in work:
            if isinstance(item, str):
                click(page, item)
            else:
                slides += slide(page, *item)
        yield [title, *(duration(time / 1000) for time in (opening, median(slides), max(slides)))]


def run(seed: int = 0) -> str:
    with chromium() as browser, started(OURS) as (_, url):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        # This warms the app. The other lessons' numbers are first computed when they are timed.
        page.goto(url + "learn")
        page.locator(".kv-chart .trace").first.wait_for(state="attached", timeout=120_000)
        idle(page)
        page.evaluate(_WATCH)
        return table(["Lesson", "Opens in", "A slider, median", "A slider, slowest"], _rows(page))
