"""How soon each lesson opens, and each control answers, in Chromium: python -m benchmarks.lessons

A time runs from the click or key press, by the browser's own clock, to the frame after the figure is drawn.
"""

import shutil
from collections.abc import Callable
from functools import partial
from statistics import median

from playwright.sync_api import Page, sync_playwright

from tests.browser.driving import CHROMIUM_FLAGS, idle, serving

OPEN_MS, SLIDER_MS = 1000, 200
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


def report(what: str, times: list[float], limit: int) -> None:
    verdict = "within" if max(times) <= limit else "OVER"
    print(f"  {what:<36} median {median(times):4.0f} ms, slowest {max(times):4.0f} ms, {verdict} {limit}")


def measure(page: Page) -> None:
    for title, work in WORK.items():
        print(title)
        report("open", [click(page, title)], OPEN_MS)
        for item in work:
            if isinstance(item, str):
                report(f"click {item}", [click(page, item)], OPEN_MS)
            else:
                report(f"slide {item[0]}", slide(page, *item), SLIDER_MS)


if __name__ == "__main__":
    with serving() as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        # This warms the app. The other lessons' numbers are first computed when they are timed.
        page.goto(url + "learn")
        page.locator(".kv-chart .trace").first.wait_for(state="attached", timeout=120_000)
        idle(page)
        page.evaluate(_WATCH)
        measure(page)
