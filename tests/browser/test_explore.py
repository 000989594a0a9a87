import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import choose, download, go_to, idle

IRIS = kv.load("iris")
SEPALS = IRIS.X.iloc[:, :2].to_numpy()
MOONS = kv.generate("moons", random_state=42)


def nearest(X, place, k, **settings):
    return kv.neighbors(X, k, queries=[place], **settings).indices[0].tolist()


def region_colour(shown, x, y):
    """The class whose colour is painted under a place."""
    red, green, blue, _ = shown.part("regions").evaluate(
        """(canvas, [x, y]) => {
          const {left, top, width, height} = canvas.getBoundingClientRect();
          const cell = [((x - left) / width) * canvas.width, ((y - top) / height) * canvas.height];
          return [...canvas.getContext("2d").getImageData(...cell, 1, 1).data];
        }""",
        shown.pixel(x, y),
    )
    return "A" if blue > red else "B" if green else None


def test_the_first_screen_shows_everything_without_scrolling(explore):
    shown = explore()
    assert shown.highlighted() == nearest(SEPALS, shown.query(), 5)
    expect(shown.part("verdict")).to_have_text("3 of 5 are versicolor: 60%")
    expect(shown.part("regions")).to_have_attribute("data-regions", re.compile("^5 "))
    for width, height in ((1366, 768), (1280, 720), (1024, 768)):
        shown.page.set_viewport_size({"width": width, "height": height})
        for part in ("slider", "surface", "bars", "rows", "curve", "notes"):
            expect(shown.part(part)).to_be_in_viewport(ratio=1)
    assert shown.part("plot").locator(".point").count() == 150


def test_ten_points_hover_pin_and_keys(explore):
    shown, X = explore(), kv.generate("uniform", n=10, random_state=42).X.to_numpy()
    with shown.changing():
        choose(shown.page, "Data", "Ten-point example")
    assert shown.highlighted() == [3, 4]
    expect(shown.part("ground")).to_have_attribute("data-lines", "20")
    expect(shown.part("reading")).to_contain_text("Median distance")
    assert [shown.hover(*X[row]).highlighted() for row in (1, 2, 9)] == [[4, 6], [7, 9], [8, 7]]
    assert shown.click(*X[5]).hover(0.9, 0.9).highlighted() == [3, 0]
    for key in ("ArrowDown", "ArrowRight"):
        shown.page.keyboard.press(key)
    assert shown.settled().highlighted() == kv.neighbors(X, 3).indices[6].tolist()
    expect(shown.page).to_have_url(re.compile("k=3.*row=6"))


def test_a_query_is_placed_and_dragged(explore):
    shown = explore("?data=moons&metric=manhattan&k=7")
    assert shown.click(-1, -0.8).query() == pytest.approx([-1, -0.8], abs=0.01)
    shown.page.mouse.down()
    for place in ([0, 0.2], [1.5, 1.1]):
        shown.page.mouse.move(*shown.pixel(*place), steps=4)
        assert shown.settled().query() == pytest.approx(place, abs=0.01)
        assert shown.highlighted() == nearest(MOONS.X, shown.query(), 7, metric="manhattan")
    shown.page.mouse.up()
    expect(shown.page).to_have_url(re.compile("query=1.[45]"))
    assert explore("?" + shown.page.url.split("?")[1]).highlighted() == shown.highlighted()


def test_everything_follows_a_scrub_before_release(explore):
    shown = explore("?data=moons")
    box, seen = shown.part("slider").bounding_box(), set()
    shown.page.mouse.move(box["x"] + 12, box["y"] + box["height"] / 2)
    shown.page.mouse.down()
    for share in (0.1, 0.5, 1):
        shown.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        k = shown.settled().k()
        assert shown.highlighted() == nearest(MOONS.X, shown.query(), k)
        expect(shown.part("regions")).to_have_attribute("data-regions", re.compile(f"^{k} "))
        seen.add((shown.part("verdict").inner_text(), shown.part("cursor").get_attribute("style")))
    assert (k, len(seen)) == (200, 3)
    shown.page.mouse.up()
    box = shown.part("curve").bounding_box()
    shown.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 60)
    assert 70 < shown.settled().k() < 90
    assert shown.part("cursor").bounding_box()["x"] == pytest.approx(box["x"] + box["width"] / 2, abs=3)


def test_zoom_survives_changes_and_regions_follow_the_view(explore):
    shown = explore("?data=moons")
    whole = shown.ranges()
    shown.part("near").click()
    zoomed = shown.settled().ranges()
    assert np.ptp(zoomed[0]) < np.ptp(whole[0]) / 2
    with shown.changing():
        choose(shown.page, "Metric", "Chebyshev")
    go_to(shown.page, "Data")
    go_to(shown.page, "Explore")
    assert np.allclose(shown.settled().ranges(), zoomed)
    expect(shown.page.get_by_role("radio", name="Uniform")).to_be_checked()
    shown.part("reset").click()
    shown.settled().hover(0.5, 0.2)
    shown.page.mouse.wheel(0, 700)
    expect(shown.part("regions")).to_have_attribute("data-regions", re.compile(r"^5 -[5-9]\."))
    model = kv.KNNClassifier(metric="chebyshev").fit(MOONS.X, MOONS.y)
    assert [region_colour(shown, *place) for place in ([-4, 1], [5, -1])] == model.predict(
        [[-4, 1], [5, -1]]
    ).tolist()


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "mahalanobis", "gower"])
def test_the_shape_passes_through_the_kth_on_equal_axes(explore, metric):
    shown = explore(f"?data=breast_cancer&metric={metric}&k=9")
    inside, on_edge = shown.part("marks").evaluate(
        """(marks) => {
          const shape = marks.querySelector(".kv-shape");
          const places = [...marks.querySelectorAll("[data-row]")].map((mark) => mark.transform.baseVal[0].matrix);
          const points = places.map(({e, f}) => new DOMPoint(e, f));
          return [points.slice(0, 4).every((point) => shape.isPointInFill(point)), shape.isPointInStroke(points[8])];
        }"""
    )
    assert inside and on_edge
    # In one step, as a redraw replaces the shape.
    box = shown.part("marks").evaluate(
        "(marks) => marks.querySelector('.kv-shape').getBoundingClientRect().toJSON()"
    )
    assert box["width"] == pytest.approx(box["height"], abs=2)


def test_rows_that_share_a_vote_look_different(explore):
    shown = explore("?data=iris&k=3&query=6,3.03")
    assert shown.highlighted("[data-shared]") == [61, 91, 127, 149]
    expect(shown.part("details")).to_contain_text("4 rows tie for the last 2 places")
    expect(shown.part("verdict")).to_have_text("2 of 3 votes for virginica: 67%")


def test_all_columns_draws_no_regions_and_counts_those_near_on_screen(explore):
    shown = explore("?data=iris&row=70")
    with shown.changing():
        shown.page.get_by_role("radio", name="All 4 columns").click()
    assert shown.highlighted() == kv.neighbors(IRIS.X, 5).indices[70].tolist()
    apart = np.hypot(*(SEPALS - SEPALS[70]).T)
    also = (apart[shown.highlighted()] <= np.sort(apart)[5] + 1e-9).sum()
    expect(shown.part("details")).to_contain_text(f"{also} of 5 are also nearest on screen")
    expect(shown.part("regions")).to_have_attribute("data-regions", "")
    assert shown.part("marks").locator(".kv-shape").count() == 0
    error = kv.error_curve(kv.KNNClassifier(), IRIS.X, IRIS.y).error[4]
    expect(shown.part("reading")).to_contain_text(f"{error:.1%}")
    with shown.changing():
        choose(shown.page, "View", "Principal components (PCA)")
    assert shown.highlighted() == kv.neighbors(IRIS.X, 5).indices[70].tolist()


def test_regression_shows_the_prediction_and_a_scale(explore):
    shown, data = explore("?data=curve&query=0.25,0"), kv.generate("curve", random_state=42)
    expect(shown.part("verdict")).to_contain_text(
        f"{kv.KNNRegressor().fit(data.X, data.y).predict([[0.25]])[0]:.4g}"
    )
    expect(shown.page.locator(".kv-ramp")).to_be_visible()


def test_a_large_set_answers_a_hover(explore):
    shown, X = explore("?data=uniform&n=30000"), kv.generate("uniform", 30000, random_state=42).X.to_numpy()
    shown.part("find").fill("12345")
    shown.part("find").press("Enter")
    expect(shown.part("name")).to_contain_text("Row 12345")
    shown.part("near").click()
    near = kv.neighbors(X, 5).indices
    assert shown.settled().hover(*X[near[12345, 0]]).highlighted() == near[near[12345, 0]].tolist()


def test_the_picture_has_its_regions_and_highlights(explore):
    shown = explore()
    expect(shown.part("regions")).to_have_attribute("data-regions", re.compile("^5 "))
    drawing = download(shown.page, shown.page.get_by_role("button", name="Download the map as SVG")).decode()
    assert list(map(int, re.findall(r'data-row="(\d+)"', drawing))) == shown.highlighted()
    picture = Image.open(
        io.BytesIO(download(shown.page, shown.page.get_by_role("button", name="Download the map as PNG")))
    )
    red, _, blue = picture.convert("RGB").getpixel((150, 200))
    assert blue > red + 20  # Setosa's corner.
    assert download(
        shown.page, shown.page.get_by_role("button", name="Download the curve as PNG")
    ).startswith(b"\x89PNG")


def test_a_bad_link_falls_back_with_notes(explore):
    shown = explore("?data=iris&k=many&metric=**bold**&x=nothing&row=150")
    idle(shown.page)
    expect(shown.page.locator(".kv-message")).to_have_count(4)
    expect(shown.page.get_by_text("metric=**bold** cannot be used")).to_be_visible()
    assert shown.k() == 5
