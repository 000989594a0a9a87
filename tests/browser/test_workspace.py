"""One workspace on every page, and nothing lost."""

import csv
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import (
    Explore,
    choose,
    download,
    export,
    go_to,
    idle,
    open_tab,
    press,
    serving,
    upload,
)
from tests.workspaces import houses

HOUSES = houses().to_csv(index=False).encode()


def opened(visit, content=HOUSES, page_name="inspect", **options):
    page = visit(page_name, **options)
    expect(page.get_by_role("button", name="Export")).to_be_visible()
    upload(page, "houses.csv", content)
    expect(page).to_have_url(re.compile(r"\?work="))
    idle(page)
    return page


def drop_the_leak(page):
    open_tab(page, "Columns")
    press(page, "Drop the column")
    expect(page.locator(".st-key-undo")).to_contain_text('Dropped the column "tax"')


def keep_single_houses(page):
    press(page, "Filter rows")
    choose(page, "Keep rows by", "type")
    page.get_by_role("combobox", name="Values to keep").click()
    page.get_by_role("option", name="single").click()
    page.keyboard.press("Tab")
    expect(page.get_by_text("rows would be kept")).to_be_visible()
    press(page, "Keep these rows")


def edit_cell(page, grid, x, y, text):
    grid.click(position={"x": x, "y": y})
    expect(page.locator('[role="gridcell"][aria-selected="true"]')).to_be_attached()
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill(text)
    page.keyboard.press("Enter")


def lowest_error(table):
    data = kv.load(table)
    curve = kv.error_curve(kv.KNNClassifier(scaling="standard"), data.X, data.y, max_k=len(table))
    return f"KNN {curve.error.min():.1%} ± {curve.std_error[curve.best_k - 1]:.1%} at k = {curve.best_k}"


def test_changes_from_two_pages_apply_everywhere_and_outlast_other_data(visit):
    page = opened(visit)
    drop_the_leak(page)
    go_to(page, "Data")
    keep_single_houses(page)
    table = houses().drop(columns="tax").query("type == 'single'")
    expect(page.get_by_text(f"houses.csv: {len(table)} rows, 7 columns")).to_be_visible()
    choose(page, "Target", "area")
    choose(page, "Data", "Iris")
    choose(page, "Data", "Ten-point example")
    choose(page, "Data", "Yours: houses.csv")
    open_tab(page, "Changes")
    changes = page.locator(".st-key-changes")
    expect(changes.locator(".kv-change")).to_have_count(3)
    changes.get_by_role("button", name="Undo").first.click()
    expect(changes.locator(".kv-change")).to_have_count(2)
    go_to(page, "Choose k")
    expect(page.locator(".st-key-verdict")).to_contain_text(lowest_error(table))
    go_to(page, "Explore")
    shown = Explore(page).settled()
    expect(shown.part("plot").locator(".point")).to_have_count(len(table))
    shown.part("find").fill(table["id"].iloc[-1])
    shown.part("find").press("Enter")
    expect(shown.part("name")).to_contain_text(table["id"].iloc[-1])


def test_a_reload_keeps_everything_and_a_copied_address_gives_nothing(visit):
    page = opened(visit)
    drop_the_leak(page)
    go_to(page, "Choose k")
    choose(page, "Metric", "Manhattan")
    go_to(page, "Predict")
    typed = page.get_by_role("textbox", name="area")
    typed.fill("187,5")
    typed.press("Enter")
    expect(typed).to_have_value("187.5")
    expect(page.locator(".kv-lead")).to_contain_text("= dear")
    page.get_by_role("radio", name="A file of rows").click()
    expect(page.get_by_text("A file of rows to predict")).to_be_visible()
    upload(page, "new.csv", houses(12).to_csv(index=False).encode(), box=1)
    predicted = page.get_by_text("new.csv: 12 rows predicted")
    expect(predicted).to_be_visible()
    go_to(page, "Data")
    go_to(page, "Predict")
    expect(predicted).to_be_visible()

    page.reload()
    expect(predicted).to_be_visible()
    expect(page.get_by_text("1 change applies on every page")).to_be_visible()
    expect(page.get_by_role("combobox", name="Metric")).to_have_value("Manhattan")
    page.get_by_role("radio", name="One row").click()
    expect(typed).to_have_value("187.5")
    go_to(page, "Learn")
    expect(page).to_have_url(re.compile("lesson=.*work=|work=.*lesson="))
    page.reload()
    go_to(page, "Data")
    expect(page.get_by_text("houses.csv: 120 rows, 7 columns")).to_be_visible()

    stranger = visit("data?" + page.url.split("?")[1])
    expect(stranger.get_by_text("The server no longer has the work")).to_be_visible()
    assert not re.search("houses|iris", stranger.locator("body").inner_text(), re.IGNORECASE)
    assert page.evaluate("document.cookie").count("knnviz") == 0


def test_a_saved_workspace_opens_by_upload_by_command_and_by_load(visit, tmp_path):
    page = opened(visit)
    drop_the_leak(page)
    go_to(page, "Explore")
    shown = Explore(page).settled()
    shown.part("slider").fill("9")
    shown.part("near").click()
    zoomed, near = shown.settled().ranges(), shown.highlighted()
    with page.expect_response("**/knnviz/edit/*"):
        page.get_by_role("button", name="Export").hover()
    saved = export(page, "Workspace")
    assert kv.load(saved).table.equals(kv.load(HOUSES).table.drop(columns="tax"))
    (tmp_path / "work.knnviz").write_bytes(saved)
    uploaded = Explore(visit()).settled()
    upload(uploaded.page, "work.knnviz", saved[:-40])
    expect(uploaded.page.get_by_role("alert")).to_contain_text(
        "work.knnviz was not opened. The file is damaged"
    )
    with uploaded.changing():
        upload(uploaded.page, "work.knnviz", saved)
    with serving(str(tmp_path / "work.knnviz")) as url:
        for again in (uploaded, Explore(visit(at=url)).settled()):
            assert (again.k(), again.highlighted()) == (9, near)
            assert_same_view(again.ranges(), zoomed)
            expect(again.page.get_by_text("1 change applies on every page")).to_be_visible()


def assert_same_view(ranges, expected):
    assert np.all(np.abs(np.subtract(ranges, expected)) < 0.01 * np.ptp(expected, axis=1, keepdims=True))


def test_accepting_one_label_changes_one_cell_of_the_download(visit):
    table = houses().assign(id=[f"{i:03}" for i in range(120)], phone="+49 30 1234", region=["EU", "NA"] * 60)
    table = table.drop(columns=["date", "street", "type", "age"]).astype(str)
    table.loc[5, "area"], table.loc[6, "tax"] = "<0.5", ""
    right = table.loc[70, "class"]
    table.loc[70, "class"] = {"dear": "cheap", "cheap": "dear"}[right]
    page = opened(visit, table.to_csv(index=False).encode())
    press(page, "Accept suggestion for id 070")
    open_tab(page, "Changes and downloads")
    cleaned = download(page, page.get_by_role("button", name="Download the cleaned table"))
    table.loc[70, "class"] = right
    assert list(csv.reader(io.StringIO(cleaned.decode("utf-8-sig")))) == [
        list(table),
        *table.to_numpy().tolist(),
    ]
    go_to(page, "Choose k")
    expect(page.locator(".st-key-verdict")).to_contain_text("on the rows as they came")
    expect(page.get_by_text("On the changed table alone")).to_be_visible()


def test_a_zoom_is_in_the_address_and_in_the_handout(explore, visit, tmp_path):
    shown = explore("?data=moons")
    shown.part("near").click()
    zoomed = shown.settled().ranges()
    expect(shown.page).to_have_url(re.compile("zoom="))
    assert_same_view(explore("?" + shown.page.url.split("?")[1]).ranges(), zoomed)
    (tmp_path / "map.html").write_bytes(export(shown.page, "Handout"))
    handout = Explore(visit("/map.html", at=tmp_path.as_uri(), offline=True)).settled()
    (left, right), (bottom, top) = handout.ranges()  # Its frame has another shape.
    assert [(left + right) / 2, (bottom + top) / 2] == pytest.approx(np.mean(zoomed, axis=1), abs=0.01)
    assert min((right - left) / np.ptp(zoomed[0]), (top - bottom) / np.ptp(zoomed[1])) == pytest.approx(
        1, abs=0.02
    )
    shown.part("reset").click()
    expect(shown.page).not_to_have_url(re.compile("zoom="))


def test_settings_add_nothing_to_the_history(visit):
    page = visit("data")
    expect(page.get_by_text("iris: 150 rows")).to_be_visible()
    entries = page.evaluate("history.length")
    go_to(page, "Explore")
    Explore(page).settled().part("surface").focus()
    for k in range(6, 10):
        page.keyboard.press("ArrowRight")
        expect(page).to_have_url(re.compile(f"k={k}"))
    choose(page, "Metric", "Manhattan")
    assert page.evaluate("history.length") == entries + 1
    page.go_back()
    expect(page.get_by_text("iris: 150 rows")).to_be_visible()
    expect(page).to_have_url(re.compile("/data.*k=9"))


def test_a_closed_table_is_no_longer_offered(visit):
    page = opened(visit, page_name="data")
    press(page, "Close")
    press(page, "Close it")
    expect(page.get_by_text("iris: 150 rows")).to_be_visible()
    page.get_by_role("combobox", name="Data").click()
    expect(page.get_by_role("option", name="Wine")).to_be_visible()
    expect(page.get_by_role("option", name="houses")).to_have_count(0)
