import io
import re

import pandas as pd
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, download, idle, open_tab, upload

IRIS = kv.load("iris")


def test_the_classic_example_is_one_click(visit):
    page = visit("choose-k")
    page.get_by_role("button", name="Show the classic iris example").click()
    expect(page.get_by_text("Test set of 50 rows at k = 3")).to_contain_text("accuracy of 0.98")
    expect(page.get_by_text("Errors for k = 1 to 9")).to_contain_text(
        "0.06, 0.06, 0.06, 0.06, 0.06, 0.07, 0.06, 0.07, 0.06"
    )
    box = page.locator(".kv-chart .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30, steps=3)
    expect(page.locator(".hovertext").first).to_be_visible()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 30)
    expect(page.get_by_text("Test set of 50 rows at k = 5")).to_be_visible()
    assert b"Baseline" in download(page, page.get_by_role("button", name="Download the error curve as SVG"))


def test_a_best_k_at_the_edge_offers_more(visit):
    page = visit("choose-k?data=diabetes&k=2&max_k=3")
    page.get_by_role("button", name="Extend to k = 6").click()
    expect(page.get_by_text("Errors for k = 1 to 6")).to_be_visible()


def test_a_cell_lists_its_rows_and_opens_them(visit):
    page = visit("choose-k?data=iris")
    held_out = kv.error_curve(kv.KNNClassifier(), IRIS.X.iloc[:, :2], IRIS.y).predictions(5)
    rows = held_out.query("actual == 'versicolor' and predicted == 'virginica'").index
    open_tab(page, "Mistakes")
    box = page.locator(".kv-chart .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 5 / 6, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_contain_text(f"{len(rows)} rows")
    page.mouse.click(box["x"] + box["width"] * 5 / 6, box["y"] + box["height"] / 2)
    expect(page.get_by_text(f"{len(rows)} rows of versicolor predicted as virginica")).to_be_visible()
    idle(page)
    box = page.locator('[data-testid="stDataFrame"]').bounding_box()
    page.mouse.click(box["x"] + 120, box["y"] + 35 + 28 * 1.5)
    page.get_by_role("button", name=f"Open row {rows[1]} in Explore").click()
    expect(Explore(page).part("name")).to_contain_text(f"Row {rows[1]},")


def test_the_best_settings_are_adopted_with_a_click(visit):
    page = visit("choose-k?data=wine&columns=all&scaling=none")
    open_tab(page, "Compare settings")
    page.get_by_role("button", name="Use", exact=True).first.click()
    expect(page).to_have_url(re.compile("scaling=standard"))
    expect(page.get_by_role("button", name="In use").first).to_be_disabled()


def test_new_rows_are_predicted_and_everything_downloads(visit):
    page, model = visit("choose-k?data=iris&columns=all"), kv.KNNClassifier().fit(IRIS.X, IRIS.y)
    open_tab(page, "Predict new rows")
    expect(page.get_by_text("Predicted species at k = 5: versicolor")).to_be_visible()
    page.get_by_role("radio", name="Upload a file").click()
    expect(page.get_by_text("A file of rows to predict")).to_be_visible()
    new = IRIS.X[::25].iloc[:, ::-1] + 0.03
    upload(page, "new.csv", new.iloc[:, 1:].to_csv(index=False).encode(), box=1)
    expect(page.get_by_role("alert")).to_contain_text("'petal width (cm)'")
    upload(page, "new.csv", new.to_csv(index=False, sep=";", decimal=",").encode(), box=1)
    saved = pd.read_csv(
        io.BytesIO(download(page, page.get_by_role("button", name="Download the predictions")))
    )
    assert saved["predicted"].tolist() == model.predict(new).tolist()
    assert saved["neighbour 1"].tolist() == kv.neighbors(IRIS.X, 1, queries=new).indices[:, 0].tolist()
    open_tab(page, "Export")
    saved = pd.read_csv(io.BytesIO(download(page, page.get_by_role("button", name="Download every row"))))
    assert (
        saved["predicted"].tolist()
        == kv.error_curve(model, IRIS.X, IRIS.y).predictions(5)["predicted"].tolist()
    )


def test_long_work_shows_progress_and_gives_way(visit):
    page = visit("choose-k?data=uniform&n=150000&dimensions=30&columns=all&metric=manhattan")
    page.get_by_text("Score every row").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    # Scoring every row would take minutes, far longer than this waits.
    page.get_by_role("button", name="Show the classic iris example").click()
    expect(page.get_by_text("accuracy of 0.98")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(0)


def test_controls_that_load_late_keep_their_values(visit):
    page, held = visit(), []
    page.route("**/static/js/NumberInput*", lambda request: held.append(request))
    page.goto(page.url.split("?")[0] + "choose-k?data=iris&k=7")
    open_tab(page, "Mistakes")
    assert held
    for request in held:
        request.continue_()
    expect(page.get_by_role("spinbutton", name="Folds")).to_have_value("10")
    open_tab(page, "Error against k")
    expect(page.get_by_text("Error rate at the chosen k = 7")).to_be_visible()


def test_the_matrix_is_readable_on_a_dark_page(visit):
    page = visit("choose-k", color_scheme="dark")
    open_tab(page, "Mistakes")
    counts, ink = (
        page.locator(".heatmap-label text"),
        page.locator(".kv-chart").evaluate("(e) => getComputedStyle(e).color"),
    )
    expect(counts).to_have_count(9)
    assert counts.evaluate_all("(all) => all.map((e) => getComputedStyle(e).fill)") == [ink] * 9
