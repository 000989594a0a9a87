import re

import numpy as np
from playwright.sync_api import expect

import knnviz as kv
from tests.browser.driving import choose, go_to, idle, open_tab, press, upload

RANDOM = np.random.default_rng(0)
STAFF = [
    [
        f"P{i:02}",
        f"1,{RANDOM.integers(50, 99)}",
        str(RANDOM.integers(20, 90) * 1000),
        "xy"[i % 2],
        ["früh", "spät"][i // 20],
    ]
    for i in range(40)
]
STAFF[3][2], STAFF[5][4] = "NA", ""
LINES = ["Staff survey;;;", "", "Id;größe;salary;team;class", *map(";".join, STAFF)]
MESSY = "".join(f"{line};\r\n" for line in LINES).encode("cp1252")
HEADER, LABEL = "<b>x</b> ![a](http://127.0.0.1:9/a.png) $y$", "<img src=x onerror=alert(1)>"
MARKED = (
    f"{HEADER},**b**,label\n"
    + "".join(f"{i * 7 % 11}.5,{i * i}.5,{[LABEL, '_i_ :smile:'][i % 2]}\n" for i in range(30))
).encode()


def opened(explore, name, content):
    shown = explore()
    with shown.changing():
        upload(shown.page, name, content)
    return shown


def test_a_messy_file_reaches_a_curve_and_a_bad_one_loses_nothing(explore):
    shown, data = opened(explore, "staff.csv", MESSY), kv.load(MESSY)
    model = kv.KNNClassifier(scaling="standard")
    curve = kv.error_curve(model, data.X, data.y)
    reading = f"Error rate at k = {curve.best_k}: {curve.error.min():.1%}"
    expect(shown.part("reading")).to_contain_text(reading)
    expect(shown.part("legend")).to_have_text("frühspätNo target (1)")
    shown.part("find").fill("p05")
    shown.part("find").press("Enter")
    expect(shown.part("name")).to_have_text("P05, class: unknown")
    why = kv.explain(model.set_params(n_neighbors=curve.best_k).fit(data.X, data.y), data.X.iloc[[5]])
    assert shown.settled().highlighted() == why.neighbors.index.tolist()
    expect(shown.part("details")).to_contain_text(f"differ from it most in {why.columns.index[0]}")
    assert re.fullmatch(r"[^?]*\?work=[\w-]+\.1", shown.page.url)

    upload(shown.page, "photo.csv", bytes(range(256)) * 9)
    expect(shown.page.get_by_role("alert")).to_contain_text("photo.csv was not opened. The file is binary")
    expect(shown.part("reading")).to_contain_text(reading)
    press(shown.page, "Dismiss")
    expect(shown.page.get_by_role("alert")).to_have_count(0)
    stranger = explore().page
    stranger.get_by_role("combobox", name="Data").click()
    expect(stranger.get_by_role("option", name="Wine")).to_be_visible()
    expect(stranger.get_by_role("option", name="staff")).to_have_count(0)


def test_a_second_file_opens_beside_the_first(explore):
    shown = opened(explore, "staff.csv", MESSY)
    with shown.changing():
        upload(shown.page, "other.csv", kv.load("iris").table.to_csv(index=False).encode())
    with shown.changing():
        choose(shown.page, "Metric", "Gower")
    expect(shown.part("legend")).to_have_text("setosaversicolorvirginica")
    expect(shown.page.get_by_role("radio", name="All 4 columns")).to_be_checked()
    with shown.changing():
        choose(shown.page, "Data", "Yours: staff.csv")
    expect(shown.part("legend")).to_contain_text("früh")


def test_the_data_page_edits_what_was_guessed(explore):
    shown = opened(explore, "staff.csv", MESSY)
    page = shown.page
    go_to(page, "Data")
    expect(page.get_by_role("gridcell", name="salary", include_hidden=True)).to_be_attached()
    box = page.locator('[data-testid="stDataFrame"]').first.bounding_box()
    page.mouse.click(box["x"] + box["width"] - 40, box["y"] + 35 + 34 * 2.5)
    expect(page.locator('[role="gridcell"][aria-selected="true"]')).to_be_attached()
    page.keyboard.press("Enter")
    page.locator(".gdg-input").fill("-999")
    page.keyboard.press("Enter")
    expect(page.get_by_role("tab", name="Changes (1)")).to_be_visible()
    open_tab(page, "Notes on reading")
    expect(page.get_by_text("Numbers are read with a decimal comma.")).to_be_visible()
    expect(page.get_by_text('In "salary", as asked, these count as missing')).to_be_visible()
    choose(page, "Target", "salary")
    go_to(page, "Explore")
    expect(shown.part("verdict")).to_contain_text("Predicted salary")
    go_to(page, "Data")
    choose(page, "Target", "None, just find neighbours")
    go_to(page, "Explore")
    expect(shown.part("reading")).to_contain_text("Median distance")


def test_pasted_cells_that_are_ambiguous_can_be_settled_by_hand(visit):
    page = visit("data")
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_role("textbox").fill("a\tb\tkind\n1,250\t2\tx\n3,500\t5\ty\n2,125\t9\tx\n")
    page.get_by_role("button", name="Read the cells").click()
    expect(page.get_by_role("alert")).to_contain_text("decimal")
    page.keyboard.press("Escape")
    idle(page)
    expect(page.locator(".st-key-refusal").get_by_role("combobox")).to_have_count(1)
    choose(page, "Decimal mark", "Comma")
    expect(page.get_by_text("pasted.txt: 3 rows, 3 columns")).to_be_visible()


def test_markup_in_a_file_shows_as_typed(explore):
    shown = opened(explore, "**f**.csv", MARKED)
    page = shown.page

    def holds_no_markup():
        idle(page)
        assert (
            page.locator(
                '[data-testid="stApp"] :is(img, .katex, a[href*="a.png"], tspan[style*="bold"])'
            ).count()
            == 0
        )

    expect(shown.part("plot").locator(".xtitle")).to_have_text(HEADER)
    expect(shown.part("legend")).to_have_text(LABEL + "_i_ :smile:")
    expect(shown.part("head")).to_contain_text(HEADER)
    holds_no_markup()
    go_to(page, "Data")
    expect(page.get_by_text("**f**.csv: 30 rows")).to_be_visible()
    holds_no_markup()
    go_to(page, "Choose k")
    expect(page.get_by_text(f"Distance uses {HEADER} and **b**.")).to_be_attached()
    page.get_by_role("tab", name="Mistakes").click()
    expect(page.locator("g.ytick").first).to_contain_text("<img src=x")
    holds_no_markup()
    page.get_by_role("tab", name="Compare settings").click()
    holds_no_markup()
    go_to(page, "Predict")
    expect(page.locator(".st-key-typed_row label").first).to_have_text(HEADER)
    holds_no_markup()


def test_a_weak_guess_is_one_question_and_its_names_stay_text(explore):
    rows = "".join(f"{i * 7 % 11}.5,{i % 2},{i % 3 % 2}\n" for i in range(30))
    shown = opened(explore, "flags.csv", f"size,{HEADER},`card` :smile: :material/home:\n{rows}".encode())
    page, question = shown.page, shown.page.locator(".st-key-question")
    expect(question).to_contain_text("Which column do you want to predict?")
    expect(question.get_by_role("button").first).to_have_text("`card` :smile: :\u200bmaterial/home:")
    expect(question.get_by_role("button").last).to_have_text("None, just find neighbours")
    with shown.changing():
        question.get_by_role("button", name=HEADER).click()
    expect(question).to_have_count(0)
    expect(page.get_by_role("combobox", name="Target")).to_have_value(HEADER)
    page.reload()
    shown.settled()
    expect(question).to_have_count(0)


def test_a_second_file_that_is_ambiguous_is_settled_where_it_was_given(explore):
    page = opened(explore, "first.csv", b"size,mass,class\n1.2,3.5,x\n1.3,3.5,x\n900,3.5,y\n").page
    go_to(page, "Predict")
    page.get_by_role("radio", name="A file of rows").click()
    expect(page.get_by_text("A file of rows to predict")).to_be_visible()
    upload(page, "new.csv", b"SIZE;Mass\n1,250;3\n", box=1)
    expect(page.get_by_role("alert")).to_contain_text("new.csv was not predicted")
    choose(page, "Decimal mark", "Comma")
    expect(page.get_by_text("new.csv: 1 row predicted")).to_be_visible()
