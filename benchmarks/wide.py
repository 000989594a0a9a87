"""From the hand to the picture on wide data, in the neighbourhood and on the layout."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from playwright.sync_api import Page

from benchmarks.browsing import OURS, chromium, new_page, started
from benchmarks.interaction import REPEATS, lap
from benchmarks.timing import duration, table
from tests.browser.driving import Explore

# Each table's link.
TABLES = {
    "Digits, 1,797 x 64": "data=digits",
    "Breast cancer, 569 x 30": "data=breast_cancer&columns=all",
    "Blobs, 50,000 x 40": "data=blobs&n=50000&dimensions=40&columns=all",
}
_MAP = "document.querySelector('.kv-map').dataset"


def _changes_of_k(shown: Explore) -> list[float]:
    shown.page.mouse.move(0, 0)
    shown.part("slider").focus()
    press = partial(shown.page.keyboard.press, "ArrowRight")
    return [lap(shown.page, "input", f"{_MAP}.k === '{k}'", press) for k in range(6, 6 + REPEATS)]


def _neighborhood(page: Page, address: str) -> list[list[float]]:
    page.goto(f"{address}&view=neighborhood")
    shown, hovers, clicks = Explore(page).settled(), [], []
    page.wait_for_timeout(1000)

    for turn in range(REPEATS):
        at, name = shown.pixel_of_rank(turn % 5), shown.part("name").inner_text()
        page.mouse.move(0, 0)
        hovers.append(
            lap(page, "pointermove", "document.querySelector('.kv-pointed')", partial(page.mouse.move, *at))
        )
        moved = f"document.querySelector('[data-part=name]').textContent !== {name!r}"
        clicks.append(lap(page, "pointerup", moved, partial(page.mouse.click, *at)))
    return [hovers, _changes_of_k(shown.settled()), clicks]


def _layout(page: Page, address: str) -> tuple[float, list[float]]:
    start = time.perf_counter()
    page.goto(f"{address}&view=layout")
    shown = Explore(page).settled()
    ready = time.perf_counter() - start
    page.wait_for_selector("[data-linked=true]")
    page.wait_for_timeout(1000)
    return ready, _changes_of_k(shown)


def _rows() -> Iterator[Sequence[object]]:
    with chromium() as browser, started(OURS) as (_, url):
        for name, link in TABLES.items():
            with new_page(browser) as page:
                near = _neighborhood(page, f"{url}?{link}")
            with new_page(browser) as page:
                ready, laid_out = _layout(page, f"{url}?{link}")
            cells = [
                f"{duration(np.median(laps))} ({duration(np.percentile(laps, 90))})"
                for laps in (*near, laid_out)
            ]
            yield name, *cells, duration(ready)


def run(seed: int = 0) -> str:
    header = [
        "Table",
        "Hover",
        "Change k",
        "Move to a neighbour",
        "Change k, on the layout",
        "Link to finished layout",
    ]
    return table(header, _rows())
