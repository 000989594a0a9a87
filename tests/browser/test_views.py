"""The views of wide data."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, choose, download, export, upload
from tests.workspaces import houses

WINE, DIGITS = kv.load("wine"), kv.load("digits")
_GEOMETRY = """(marks) => {
  const {cx, cy, r} = marks.querySelector(".kv-shape");
  const places = [...marks.querySelectorAll("[data-rank]")].map((mark) => mark.transform.baseVal[0].matrix);
  return [r.baseVal.value, places.reverse().map(({e, f}) => Math.hypot(e - cx.baseVal.value, f - cy.baseVal.value))];
}"""


def lit(shown):
    """A neighbourhood draws the furthest first."""
    return shown.settled().highlighted()[::-1]


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "gower"])
def test_the_neighborhood_s_radii_are_the_engine_s_distances(explore, metric):
    shown = explore(f"?data=wine&view=neighborhood&metric={metric}&row=70&k=7")
    near = kv.neighbors(WINE.X, 40, metric=metric, scaling="standard")
    row = 70
    for k in (7, 8):
        assert lit(shown) == near.indices[row, :k].tolist()
        circle, radii = shown.part("marks").evaluate(_GEOMETRY)
        assert np.array(radii) / circle == pytest.approx(
            near.distances[row] / near.distances[row, k - 1], rel=1e-4
        )
        # A row outside the circle is clicked, and becomes the centre.
        row = near.indices[row, 10]
        shown.page.mouse.click(*shown.pixel_of_rank(10))
        expect(shown.part("name")).to_contain_text(f"Row {row},")
        shown.page.keyboard.press("ArrowRight")
    expect(shown.page).to_have_url(re.compile(f"row={row}.*view=neighborhood"))


def test_digits_open_on_pictures_and_move_to_a_layout_that_a_handout_keeps(explore, visit, tmp_path):
    shown = explore("?data=digits&row=5")
    near = kv.neighbors(DIGITS.X).indices[5].tolist()
    assert lit(shown) == near
    expect(shown.part("rows").get_by_role("img")).to_have_count(6)
    picture = download(shown.page, shown.page.get_by_role("button", name="Download the map as SVG")).decode()
    assert (picture.count("data-row="), picture.count("<image")) == (5, 1)
    with shown.changing():
        choose(shown.page, "View", "Layout (t-SNE)")
    expect(shown.part("notes")).to_contain_text("Distances between clusters mean little")
    assert shown.settled().highlighted() == near
    (tmp_path / "map.html").write_bytes(export(shown.page, "Handout"))
    offline = Explore(visit("/map.html", at=tmp_path.as_uri(), offline=True)).settled()
    assert offline.highlighted() == near
    ring = offline.part("marks").evaluate(
        "(marks) => marks.querySelector('[data-selected]').getBoundingClientRect().toJSON()"
    )
    centre = ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2
    assert offline.pixel(*kv.layout(DIGITS.X)[5]) == pytest.approx(centre, abs=1)


def test_mistakes_are_coloured_and_follow_k(explore):
    shown = explore("?data=wine&columns=all&k=1")
    with shown.changing():
        shown.part("colour").select_option(label="Colour: right or wrong")
    expect(shown.page).to_have_url(re.compile("mistakes=1"))
    errors = kv.error_curve(kv.KNNClassifier(scaling="standard"), WINE.X, WINE.y, 5, "loo").error
    for k in (1, 5):
        shown.part("k").fill(str(k))
        expect(shown.part("plot").locator('.point[style*="rgb(213, 94, 0)"]')).to_have_count(
            round(178 * errors[k - 1])
        )


def test_a_row_is_found_by_its_text_and_its_neighbors_limited_and_downloaded(explore):
    shown, table = (
        explore(),
        houses().assign(street=lambda table: table["street"].replace("p", "<i>Allison</i> Road")),
    )
    with shown.changing():
        upload(shown.page, "houses.csv", table.to_csv(index=False).encode())
    shown.part("find").fill("H42")
    expect(shown.part("matches")).to_have_text('No row has the id "H42".')
    shown.part("find").fill("allison")
    rows = table.index[table["street"].str.contains("Allison")]
    expect(shown.part("matches").get_by_role("button")).to_have_count(len(rows))
    shown.part("matches").get_by_role("button", name="<i>Allison</i> Road").nth(1).click()
    expect(shown.part("name")).to_contain_text(table["id"][rows[1]])
    with shown.changing():
        shown.part("same").select_option(label="With the same street")
    assert set(lit(shown)) <= set(rows)
    expect(shown.part("rows")).to_contain_text("Differ most in")
    saved = pd.read_csv(io.BytesIO(download(shown.page, shown.part("csv"))))
    assert saved["id"].tolist() == table["id"][lit(shown)].tolist()
