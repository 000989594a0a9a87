import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import choose, download, go_to, idle, open_tab, press, upload
from tests.workspaces import houses

MARKUP = "![x](nowhere.png) <b>y</b>"


def dirty_table():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(200, 3)).round(3), columns=["a", "b", "c"])
    table.loc[100:, ["a", "b"]] += 4
    table[MARKUP] = 1
    table["label"] = ["=low"] * 100 + ["high"] * 100
    table.loc[7, ["a", "b", "label"]] = 0, 0, "high"
    table.loc[20, "c"] = 60
    return table


def saved(page, name):
    return download(page, page.get_by_role("button", name=name))


def test_a_table_is_cleaned_only_as_asked_and_can_be_undone(visit):
    page, table = visit("inspect"), dirty_table()
    summary = page.locator(".st-key-summary")
    expect(summary).to_contain_text("150 rows inspected")
    upload(page, "dirty.csv", table.to_csv(index=False).encode())
    expect(summary).to_contain_text("Row 7 is labelled high, but looks like =low.")
    open_tab(page, "Suspect labels (1)")
    press(page, "Accept suggestion for row 7")
    expect(summary).not_to_contain_text("Row 7 ")
    open_tab(page, "Outliers")
    expect(page.locator(".st-key-evidence")).to_contain_text("Row 20 and its nearest")
    press(page, "Exclude row 20")
    expect(summary).to_contain_text("199 rows inspected")
    press(page, "Undo")
    expect(summary).to_contain_text("200 rows inspected")

    go_to(page, "Data")
    go_to(page, "Inspect")
    open_tab(page, "Changes and downloads")
    expect(page.get_by_text("is optimistic")).to_be_visible()
    expect(page.get_by_text("After, on rows as they came, the lowest error")).to_be_visible()
    table.loc[7, "label"] = "=low"
    cleaned = saved(page, "Download the cleaned table")
    assert b",'=low" in cleaned
    pd.testing.assert_frame_equal(kv.load(cleaned).table, table, check_dtype=False)
    found = pd.read_csv(io.BytesIO(saved(page, "Download the findings")))
    assert found.loc[found["finding"] == "outlier", ["row", "column"]].to_numpy().tolist() == [[20, "c"]]

    choose(page, "Data", "Wine")
    expect(summary).to_contain_text("The data looks clean")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_a_column_is_dropped_and_its_name_stays_text(visit):
    page, table = visit("inspect"), dirty_table()
    summary = page.locator(".st-key-summary")
    expect(summary).to_be_visible()
    table[MARKUP] = np.arange(200) % 7 * 0.37
    table.loc[30:34, MARKUP] = -999
    upload(page, "dirty.csv", table.to_csv(index=False).encode())
    expect(summary).to_contain_text(f'Column "{MARKUP}" holds -999 in 5 rows')
    expect(page.get_by_role("tab", name="Columns (1)")).to_have_attribute("aria-selected", "true")
    press(page, "Drop the column")
    expect(summary).to_contain_text("on 3 columns")
    expect(page.locator(".st-key-undo")).to_contain_text(MARKUP)
    expect(page.locator('img[src*="nowhere"]')).to_have_count(0)


def test_digits_show_as_pictures_and_a_click_picks_the_row(visit):
    page = visit("inspect?data=digits")
    open_tab(page, "Suspect labels")
    pictures = page.get_by_role("img", name="as a picture")
    expect(pictures).to_have_count(6)
    expect(pictures.first).to_have_accessible_name("Row 5 as a picture")
    page.locator('[data-testid="stDataFrame"]').first.click(position={"x": 150, "y": 75})
    expect(pictures.first).to_have_accessible_name("Row 1553 as a picture")


def test_a_lasso_lists_its_rows_and_none_of_the_test_set(visit):
    page = visit("inspect?data=iris&test=33")
    expect(page.locator(".st-key-summary")).to_contain_text("The test set of 50 rows is left out")
    area = page.get_by_role("img", name="on a map").locator(".nsewdrag")
    expect(area).to_be_visible()
    idle(page)
    box = area.bounding_box()
    # Setosa stands alone in the left third.
    corners = [(0.33, 0.02), (0.33, 0.98), (0.005, 0.98), (0.005, 0.02), (0.3, 0.02)]
    for i, (x, y) in enumerate(corners):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=3)
        if i == 0:
            page.mouse.down()
    page.mouse.up()
    expect(page.get_by_text("The lasso holds 31 rows.")).to_be_visible()
    press(page, "Clear the lasso")
    expect(page.get_by_text("The lasso holds")).to_have_count(0)


def test_a_leak_is_named_beside_the_error_and_columns_change_together(visit):
    page = visit("choose-k")
    expect(page.locator(".st-key-verdict")).to_contain_text("(the baseline)")
    upload(page, "houses.csv", houses().to_csv(index=False).encode())
    warning = page.locator(".st-key-leaks")
    expect(warning).to_contain_text('Column "tax" predicts the target')
    go_to(page, "Explore")
    expect(page.locator('[data-part="reading"]')).to_contain_text('with the leak "tax"')
    press(page, "Drop the column")
    expect(page.locator('[data-part="reading"]')).not_to_contain_text("leak")

    go_to(page, "Data")
    expect(page.locator(".kv-target")).to_contain_text(f"dear: {(houses()['class'] == 'dear').sum()} (")
    press(page, "Change several columns")
    page.get_by_role("combobox", name="Columns").fill("area")
    page.get_by_role("option", name="area", exact=True).click()
    page.keyboard.press("Tab")
    page.get_by_text("Use only them as features").click()
    press(page, "Apply")
    open_tab(page, "Changes (2)")
    expect(page.get_by_text('Gave "age", "type", "street" the role ignored.')).to_be_visible()
