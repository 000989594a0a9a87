"""Fingers, screen readers, and a browser with no WebGL."""

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.driving import Explore, go_to

OURS = {"include": ['[class^="kv"]']}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_our_markup_and_every_page_draws_without_webgl(visit, scheme):
    page = Explore(visit("?data=wine&k=12", color_scheme=scheme)).settled().page
    assert page.evaluate(
        "['webgl', 'webgl2'].every((kind) => !document.createElement('canvas').getContext(kind))"
    )
    for title in ("Explore", "Choose k", "Inspect", "Learn"):
        go_to(page, title)
        expect(page.locator(".kv .trace").first).to_be_attached()
        found = Axe().run(page, OURS)
        assert found.violations_count == 0, found.generate_report()
    wide = Explore(visit("?data=wine&view=neighborhood", color_scheme=scheme)).settled()
    found = Axe().run(wide.page, OURS)
    assert found.violations_count == 0, found.generate_report()


def test_fingers_and_keys_work_the_map_and_a_sketch(explore):
    shown = explore("?data=moons", size=(820, 1180), has_touch=True)
    fingers = shown.page.context.new_cdp_session(shown.page)

    def stroke(*moments):
        kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
        for kind, places in zip(kinds, [*moments, []], strict=True):
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(places)]
            fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        shown.settled()

    stroke([shown.pixel(-1, -1)])
    assert shown.query() == pytest.approx([-1, -1], abs=0.02)
    stroke([shown.pixel(-1, -1)], [shown.pixel(0, 0)], [shown.pixel(1, 0.5)])
    assert shown.query() == pytest.approx([1, 0.5], abs=0.02)
    box = shown.part("curve").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 20
    stroke([(x, y)], [(x, y - 30)], [(x, y - 60)])  # A swipe to scroll.
    assert shown.k() == 5
    shown.page.get_by_role("button", name="Sketch").click()
    with shown.changing():
        shown.page.get_by_role("button", name="Start from these points").click()
    (x, y), wide = shown.pixel(0, 0), np.ptp(shown.ranges()[0])
    stroke([(x - 30, y), (x + 30, y)], [(x - 60, y), (x + 60, y)])
    assert np.ptp(shown.ranges()[0]) == pytest.approx(wide / 2, rel=0.05)
    with shown.changing():  # The pinch drew nothing, and the keyboard adds one point.
        shown.part("surface").press("Enter")
    expect(shown.part("plot").locator(".point")).to_have_count(201)
