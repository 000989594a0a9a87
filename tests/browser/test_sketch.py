import re

import pytest
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, choose, download, export, go_to, upload


def pick(page, group, name):
    page.get_by_role("group", name=group).get_by_text(name, exact=True).click()


def drag(shown, start, end):
    shown.page.mouse.move(*shown.pixel(*start))
    shown.page.mouse.down()
    shown.page.mouse.move(*shown.pixel(*end), steps=5)
    shown.page.mouse.up()


def sketching(shown, start):
    shown.page.get_by_role("button", name="Sketch").click()
    with shown.changing():
        shown.page.get_by_role("button", name=start).click()
    return shown.part("plot").locator(".point")


def saved(page):
    page.get_by_role("button", name="Sketch", exact=True).click()
    return download(page, page.get_by_role("button", name="Download the sketch"))


def test_each_tool_then_undo_and_download(explore):
    shown = explore()
    page, points = shown.page, sketching(shown, "Start from blank")
    for label, places in (("A", [(0.1, 0.1), (0.3, 0.2)]), ("B", [(0.8, 0.8), (0.6, 0.9), (0.9, 0.5)])):
        pick(page, "Target", label)
        for place in places:  # Without waiting between them.
            page.mouse.click(*shown.pixel(*place))
    expect(points).to_have_count(5)
    expect(shown.part("verdict")).to_have_text("3 of 5 are B: 60%")
    expect(shown.part("regions")).to_have_attribute("data-regions", re.compile("^5 "))
    for tool, act in (
        ("Relabel", lambda: shown.click(0.3, 0.2)),
        ("Move", lambda: drag(shown, (0.1, 0.1), (0.2, 0.6))),
        ("Erase", lambda: shown.click(0.9, 0.5)),
        ("Add", lambda: drag(shown, (0.2, 0.4), (0.8, 0.4))),
    ):
        pick(page, "Tool", tool)
        with shown.changing():
            act()
    painted = points.count()
    assert painted > 20
    for button, count in (("Undo", 4), ("Redo", painted), ("Undo", 4)):
        page.get_by_role("button", name=button).click()
        expect(points).to_have_count(count)
    choose(page, "Metric", "Manhattan")
    go_to(page, "Choose k")
    go_to(page, "Explore")
    expect(points).to_have_count(4)
    data = kv.load(saved(page))
    assert data.y.tolist() == ["A", "B", "B", "B"]
    assert data.X.to_numpy().ravel() == pytest.approx([0.2, 0.6, 0.3, 0.2, 0.8, 0.8, 0.6, 0.9], abs=0.01)


def test_quick_clicks_after_a_change_of_k_all_count_and_outlast_a_reload(explore):
    shown = explore()
    shown.part("slider").fill("9")
    page, points = shown.page, sketching(shown, "Start from blank")
    shown.root.evaluate("(root) => (root.dataset.first = true)")
    for i, pause in enumerate([100, 600, 150, 300, 100, 450] * 2):
        page.mouse.click(*shown.pixel(0.1 + 0.07 * i, 0.1 + 0.2 * (i % 4)))
        page.wait_for_timeout(pause)  # The pace of a hand is what is tested.
    expect(points).to_have_count(12)
    expect(shown.root).to_have_attribute("data-first", "true")  # The map was never built again.
    page.reload()
    expect(points).to_have_count(12)


def test_a_downloaded_sketch_opens_as_the_same_scene(explore):
    shown = explore()
    points = sketching(shown, "Start from blank")
    pick(shown.page, "Target", "C")
    for place in ((0.1, 0.1), (0.3, 0.2), (0.35, 0.6)):
        shown.page.mouse.click(*shown.pixel(*place))
    expect(points).to_have_count(3)
    again = explore()
    with again.changing():
        upload(again.page, "sketch.knnviz", saved(shown.page))

    def scene(of):
        marks = (
            of.settled().part("plot").locator(".point").evaluate_all("(all) => all.map((e) => e.style.fill)")
        )
        return of.ranges(), marks, of.part("verdict").inner_text(), of.part("rows").inner_text()

    assert scene(again) == scene(shown)
    expect(again.part("verdict")).to_have_text("3 of 3 are C: 100%")


def test_a_sketch_can_start_from_a_data_set(explore):
    shown = explore()
    points = sketching(shown, "Start from these points")
    expect(
        shown.page.get_by_role("combobox", name="x axis")
    ).to_be_disabled()  # Strokes are in the table's order.
    shown.click(7.5, 2)
    expect(points).to_have_count(151)
    data, iris = kv.load(saved(shown.page)), kv.load("iris")
    assert data.table[:150].equals(iris.table[list(data.table)])
    assert data.y[150] == "setosa"


def test_the_handout_works_from_disk_with_no_network(explore, visit, tmp_path):
    live, X = explore("?data=moons&k=4"), kv.generate("moons", random_state=42).X.to_numpy()
    (tmp_path / "map.html").write_bytes(export(live.page, "Handout"))
    shown = Explore(visit("/map.html", at=tmp_path.as_uri(), offline=True)).settled()
    assert shown.highlighted() == live.highlighted()
    shown.part("slider").fill("40")
    row = int(X[:, 0].argmax())
    assert shown.hover(*X[row]).highlighted() == kv.neighbors(X, 40).indices[row].tolist()
    expect(shown.part("verdict")).to_contain_text("of 40")
    expect(shown.part("regions")).to_have_attribute("data-regions", re.compile("^40 "))
