"""From the hand to the picture, in Chromium."""

import random
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from playwright.sync_api import Page

import knnviz as kv
from benchmarks.browsing import OURS, PLAIN, chromium, new_page, started
from benchmarks.timing import duration, ratio, table
from tests.browser.driving import Explore

SIZES, REPEATS = (150, 5_000, 100_000), 30

# Times from the browser's stamp on the next such event to just after the first frame in which `done` holds.
_STOPWATCH = """([type, done]) => {
  const holds = new Function(`return ${done}`);
  window.lap = new Promise((stop, fail) => addEventListener(type, ({timeStamp}) => {
    setTimeout(() => fail(new Error(`Never true: ${done}`)), 15000);
    const channel = new MessageChannel();
    const frame = () => channel.port2.postMessage(0);
    channel.port1.onmessage = () => (holds() ? stop(performance.now() - timeStamp) : requestAnimationFrame(frame));
    requestAnimationFrame(frame);
  }, {once: true, capture: true}));
}"""
_PART = "document.querySelector('[data-part={}]')"
_TITLE = "document.querySelector('.gtitle')?.textContent"


def lap(page: Page, event: str, done: str, act: Callable[[], None]) -> float:
    page.wait_for_timeout(random.uniform(40, 57))  # Any moment within a frame.
    page.evaluate(_STOPWATCH, [event, done])
    act()
    return page.evaluate("window.lap") / 1000


def ours(page: Page, url: str, n: int) -> dict[str, list[float]]:
    page.goto(f"{url}?data=uniform&n={n}&k=10")
    page.wait_for_selector("[data-linked=true]")
    page.wait_for_timeout(1500)
    shown, X = Explore(page), kv.generate("uniform", n, random_state=42).X.to_numpy()
    index, laps = kv.KNNRegressor(1).fit(X, np.arange(n)), {"hover": [], "k": [], "drag": []}
    for place in X[:REPEATS]:
        pixel = shown.pixel(*place)
        if np.hypot(*np.subtract(pixel, shown.pixel(*shown.query()))) > 20:
            lit = (
                f"document.querySelector('[data-row] ~ [data-selected=\"{int(index.predict([place])[0])}\"]')"
            )
            laps["hover"].append(lap(page, "pointermove", lit, lambda: page.mouse.move(*pixel)))  # noqa: B023
    page.mouse.move(0, 0)
    shown.part("slider").focus()
    for k in range(11, 11 + REPEATS):
        painted = f"{_PART.format('regions')}.dataset.regions.startsWith('{k} ')"
        laps["k"].append(lap(page, "input", painted, lambda: page.keyboard.press("ArrowRight")))
    page.wait_for_timeout(500)
    page.mouse.move(*shown.pixel(*shown.query()))
    page.mouse.down()
    for place in X[:REPEATS]:
        pixel, before = shown.pixel(*place), shown.part("x").input_value()
        answered = (
            f"{_PART.format('x')}.value !== '{before}' && document.querySelector('[data-answered=true]')"
        )
        laps["drag"].append(lap(page, "pointermove", answered, lambda: page.mouse.move(*pixel)))  # noqa: B023
    page.mouse.up()
    assert shown.highlighted() == kv.neighbors(X, shown.k(), queries=[shown.query()]).indices[0].tolist()
    return laps


def plain(page: Page, url: str, n: int) -> float:
    """It has no hover event, so one figure, for a change of k, stands for both."""
    page.goto(f"{url}?n={n}")
    page.get_by_text(f"curve of {n}").wait_for()
    page.wait_for_timeout(2000)
    page.get_by_role("slider").focus()
    press = lambda: page.keyboard.press("ArrowRight")  # noqa: E731
    return float(
        np.median([lap(page, "keydown", f"{_TITLE} === 'k {k} row 0'", press) for k in range(6, 13)])
    )


def _rows() -> Iterator[Sequence[object]]:
    with chromium() as browser, started(OURS) as (_, our_url), started(PLAIN) as (_, plain_url):
        for n in SIZES:
            with new_page(browser) as page:
                laps = ours(page, our_url, n)
            with new_page(browser) as page:
                theirs = plain(page, plain_url, n)
            medians = {name: float(np.median(times)) for name, times in laps.items()}
            cells = [
                f"{duration(medians[name])} ({duration(np.percentile(laps[name], 90))})" for name in laps
            ]
            yield f"{n:,}", *cells, duration(theirs), ratio(theirs, max(medians["hover"], medians["k"]))


def run(seed: int = 0) -> str:
    return table(["Points", "Hover", "Change k", "Drag the query", "Plain app, change k", "Ratio"], _rows())
