import io
import re

import pandas as pd
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import Explore, choose, download, export, go_to, idle, open_tab, press, upload
from tests.workspaces import buyers

IRIS = kv.load("iris")


def test_the_classic_example_shows_its_numbers_and_its_one_mistake(visit):
    page = visit("choose-k")
    choose(page, "Data", "Classic iris example")
    expect(page.get_by_text("Test set of 50 rows at k = 3")).to_contain_text("accuracy of 0.98")
    expect(page.get_by_text("Errors for k = 1 to 9")).to_contain_text(
        "0.06, 0.06, 0.06, 0.06, 0.06, 0.07, 0.06, 0.07, 0.06"
    )
    expect(page.locator(".legend")).to_contain_text("Boosted trees")
    box = page.locator(".kv-chart .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30, steps=3)
    expect(page.locator(".hovertext").first).to_contain_text("at k = 5")
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + 30)
    expect(page.get_by_text("Test set of 50 rows at k = 5")).to_be_visible()
    assert b"Baseline" in download(page, page.get_by_role("button", name="Download the error curve as SVG"))
    open_tab(page, "Mistakes")
    press(page, "Open row 133 in Explore")
    expect(Explore(page).part("legend")).to_contain_text("Test set, wrong")
    expect(Explore(page).part("verdict")).to_contain_text("versicolor")


def test_a_best_k_at_the_edge_offers_more(visit):
    page = visit("choose-k?data=diabetes&k=2&max_k=3")
    page.get_by_role("button", name="Extend to k = 6").click()
    expect(page.get_by_text("Errors for k = 1 to 6")).to_be_visible()


def test_a_cell_lists_its_rows_and_opens_them(visit):
    page = visit("choose-k?data=iris&folds=3")
    held_out = kv.error_curve(kv.KNNClassifier(), IRIS.X.iloc[:, :2], IRIS.y, cv=3).predictions(5)
    rows = held_out.query("actual == 'versicolor' and predicted == 'virginica'").index
    expect(page.locator(".legend")).to_contain_text("Boosted trees")
    open_tab(page, "Mistakes")
    box = page.locator(".kv-chart .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 5 / 6, box["y"] + box["height"] / 2, steps=3)
    expect(page.locator(".hovertext")).to_contain_text(f"{len(rows)} rows")
    page.mouse.click(box["x"] + box["width"] * 5 / 6, box["y"] + box["height"] / 2)
    expect(
        page.get_by_text(f"{len(rows)} held-out rows of versicolor predicted as virginica")
    ).to_be_visible()
    idle(page)
    box = page.locator('[data-testid="stDataFrame"]').bounding_box()
    page.mouse.click(box["x"] + 120, box["y"] + 35 + 28 * 1.5)
    page.get_by_role("button", name=f"Open row {rows[1]} in Explore").click()
    expect(Explore(page).part("name")).to_contain_text(f"Row {rows[1]},")
    expect(Explore(page).part("details")).to_contain_text("when held out: by 100 of the 150 training rows")
    expect(Explore(page).part("verdict")).to_contain_text("virginica")
    with Explore(page).changing():
        Explore(page).part("same").select_option("Among all rows")
    expect(Explore(page).part("details")).not_to_contain_text("held out")


def test_the_best_settings_are_adopted_with_a_click(visit):
    page = visit("choose-k?data=wine&columns=all&scaling=none")
    open_tab(page, "Compare settings")
    page.get_by_role("button", name="Use", exact=True).first.click()
    expect(page).to_have_url(re.compile("scaling=standard"))
    expect(page.get_by_role("button", name="In use").first).to_be_disabled()


def test_new_rows_are_predicted_and_everything_downloads(visit):
    page, model = visit("predict?data=iris&columns=all"), kv.KNNClassifier().fit(IRIS.X, IRIS.y)
    expect(page.get_by_text("Predicts species = versicolor, at k = 5")).to_be_visible()
    for label, text in (("Copy a row", "row 3"), ("petal width", "wide")):
        page.get_by_role("textbox", name=label).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_text("starts at a copy of row 3")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text('"wide" cannot be read as a number')
    page.get_by_role("radio", name="A file of rows").click()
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
    saved = pd.read_csv(io.BytesIO(export(page, "Predictions")))
    assert (
        saved["predicted"].tolist()
        == kv.error_curve(model, IRIS.X, IRIS.y).predictions(5)["predicted"].tolist()
    )


def test_long_work_shows_progress_and_gives_way(visit):
    page = visit("choose-k?data=uniform&n=150000&dimensions=30&columns=all&metric=manhattan")
    page.get_by_text("Score every row").click()
    expect(page.locator(".st-key-progress").get_by_role("progressbar")).to_be_visible()
    # Scoring every row would take minutes, far longer than this waits.
    choose(page, "Data", "Classic iris example")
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
    expect(page.get_by_role("spinbutton", name="Chosen k")).to_have_value("7")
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


def test_the_threshold_moves_the_matrix_at_once_and_then_holds_everywhere(visit, tmp_path):
    page, table = visit("choose-k"), buyers()
    upload(page, "buyers.csv", table.to_csv(index=False).encode())
    expect(page.locator(".st-key-verdict")).to_contain_text("votes are balanced by class")
    expect(page.locator(".legend")).to_contain_text("Boosted trees")
    k = int(page.get_by_role("spinbutton", name="Chosen k").input_value())
    open_tab(page, "Mistakes")
    model = kv.KNNClassifier(scaling="standard", class_weight={1: 0.7 / 0.3})
    held_out = kv.error_curve(model, table[["age", "income"]], table["target"]).predictions(k)
    counts = [str(count) for count in pd.crosstab(held_out["actual"], held_out["predicted"]).to_numpy().flat]
    slider, cells = page.get_by_role("slider", name="Threshold"), page.locator(".heatmap-label text")
    expect(cells).to_have_count(4)
    # As in a drag that has not ended, of which Python hears nothing.
    slider.evaluate("(slider) => { slider.value = 29; slider.dispatchEvent(new Event('input')); }")
    expect(cells).to_have_text(counts)
    expect(page.get_by_role("radio", name="Threshold")).to_have_count(0)
    slider.dispatch_event("change")
    expect(page.locator(".st-key-verdict")).to_contain_text("without your threshold of 30%")
    expect(cells).to_have_text(counts)
    (tmp_path / "report.html").write_bytes(export(page, "Report"))
    report = visit("/report.html", at=tmp_path.as_uri(), offline=True)
    expect(report.locator(".heatmap-label text")).to_have_text(counts)
    go_to(page, "Explore")
    expect(Explore(page).part("details")).to_contain_text('A vote for "1" counts 2.3 times one for "0".')


def test_features_are_ticked_selected_and_weighed(visit):
    page = visit("choose-k?data=wine&columns=all&folds=3")
    open_tab(page, "Features")
    expect(page.get_by_role("button", name="Download the importances")).to_be_visible()
    idle(page)
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 4, box["y"] + 35 + 14)
    page.keyboard.press("Space")
    expect(page.get_by_text("12 of 13 columns in use")).to_be_visible()
    page.get_by_role("radio", name="Forward selection").click()
    page.get_by_role("button", name="Use these").click()
    expect(page.locator(".kv-lead")).to_contain_text("Judge these features by the error of selecting them")
    choose(page, "Metric", "Learned")
    page.get_by_role("radio", name="Learned weights").click()
    expect(page.get_by_text("The learned metric leans most on")).not_to_contain_text("To use it")
    expect(page.locator(".legend")).to_contain_text("Through the learned axis")
