"""Films the real app for the README: python -m benchmarks.picture"""

import io

import numpy as np
from PIL import Image

from benchmarks.browsing import OURS, chromium, new_page, started
from tests.browser.driving import ROOT, Explore

FRAME_MS = 110


def film(shown: Explore) -> list[Image.Image]:
    page, frames = shown.page, []

    def shoot(count: int = 1) -> None:
        shown.settled()
        frames.extend([Image.open(io.BytesIO(page.screenshot())).convert("RGB")] * count)

    shoot(10)
    stops = np.array(
        [shown.query(), [5.6, 3.45], [6.5, 3.65], [7.1, 3.35], [6.65, 2.35], [5.3, 2.3], shown.query()]
    )
    page.mouse.move(*shown.pixel(*stops[0]))
    page.mouse.down()
    for start, end in zip(stops, stops[1:], strict=False):  # noqa: RUF007
        for place in np.linspace(start, end, 6)[1:]:
            page.mouse.move(*shown.pixel(*place))
            shoot()
    page.mouse.up()
    for k in (3, 1, 1, 1, 2, 3, 5, 7, 10, 13, 17, 22, 28, 28, 28, 40, 55, 75, 75, 40, 20, 10):
        shown.part("slider").fill(str(k))
        shoot(2)
    return frames


if __name__ == "__main__":
    with chromium() as browser, started(OURS) as (_, url):
        page = new_page(browser)
        page.goto(url)
        page.wait_for_selector("[data-linked=true]")
        page.wait_for_timeout(2000)
        first, *rest = film(Explore(page))
    palette = first.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in (first, *rest))
    first.save(ROOT / "docs" / "explore.gif", save_all=True, append_images=rest, duration=FRAME_MS, loop=0)
