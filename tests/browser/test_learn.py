"""The lessons, as a lecturer works them on a 1280 x 720 screen."""

import pytest
from playwright.sync_api import expect

from knnviz.analysis.lessons.steps import CODE


class Learn:
    def __init__(self, page):
        self.page, self.said = page, page.locator(".kv-say")
        self.plot = page.locator(".kv-chart .js-plotly-plot")
        expect(self.plot.locator(".trace").first).to_be_attached()
        expect(page.get_by_role("slider").first).to_be_attached()

    def slider(self, name):
        return self.page.get_by_role("group", name=name, exact=True).get_by_role("slider")

    def press(self, name, key):
        self.slider(name).press(key)

    def click(self, text):
        self.page.get_by_text(text, exact=True).click()

    def shows(self, sentence, in_figure):
        expect(self.said).to_contain_text(sentence)
        expect(self.plot).to_contain_text(in_figure)
        main = self.page.get_by_test_id("stMain")
        assert main.evaluate("(main) => main.scrollHeight <= main.clientHeight"), "The page scrolls"

    def scales(self):
        """Pixels to the unit, across and up, in the first panel."""
        return self.plot.evaluate("({_fullLayout: {xaxis, yaxis}}) => [xaxis._m, -yaxis._m]")


@pytest.fixture
def learn(visit):
    return lambda query="": Learn(visit("learn" + query, size=(1280, 720)))


def test_the_first_lesson_opens_drawn_and_steps_through_its_code(learn):
    lesson = learn()
    lesson.shows("neighbours of row 0", "0.37")
    assert lesson.page.url.endswith("/learn?lesson=steps")
    for code in CODE.values():
        expect(lesson.page.locator(".kv-code")).to_have_text(code)
        lesson.page.keyboard.press("PageDown")
    lesson.shows("KNN is lazy", "from_query")
    lesson.page.set_viewport_size({"width": 1024, "height": 768})
    expect(lesson.page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)
    point = lesson.plot.locator(".subplot.xy .scatterlayer .trace").last.locator(".point").nth(6)
    lesson.press("Step", "Home")
    lesson.shows("neighbours of row 0", "(10,)")
    point.click(force=True)
    lesson.shows("neighbours of row 6", "0.37")


def test_presses_that_come_faster_than_the_answers_all_count(learn):
    lesson, code = learn(), list(CODE.values())
    for key in ["PageDown"] * 7 + ["PageUp"] * 2:
        lesson.page.keyboard.press(key)
    lesson.page.get_by_role("button", name="Next").dblclick()
    expect(lesson.page.locator(".kv-code")).to_have_text(code[7])
    lesson.press("Step", "PageDown")  # With the slider in focus, it is still one step.
    expect(lesson.page.locator(".kv-code")).to_have_text(code[8])


def test_a_typed_exercise_is_shown_literally_and_survives_a_mistake(learn):
    lesson = learn("?lesson=nonsense")
    expect(lesson.page.get_by_role("status").filter(has_text="no lesson 'nonsense'")).to_be_visible()
    lesson.page.get_by_role("button", name="Points and row").click()
    lesson.click("Type an exercise")
    expect(lesson.said).to_contain_text("7 points")
    expect(lesson.slider("k")).to_have_value("3")
    box = lesson.page.locator("textarea")
    box.fill("3 <i>a\n7 **b**\n7 **b**\n5 ?")
    box.press("Control+Enter")
    expect(lesson.plot).to_contain_text("Classes: **b** <i>a")
    box.fill("3 a\nseven b\n5 ?")
    box.press("Control+Enter")
    expect(lesson.page.get_by_role("alert")).to_contain_text("Line 2 has 'seven'")
    expect(box).to_have_value("3 a\nseven b\n5 ?")
    expect(lesson.said).to_contain_text("4 points")


def test_metrics_and_units_change_the_neighbours_until_standardised(learn):
    lesson = learn("?lesson=distance")
    lesson.press("Minkowski p", "Home")
    lesson.shows("Manhattan swaps 2, Chebyshev 2 and p = 1 swaps 2", "Minkowski, p = 1")
    across, up = lesson.scales()
    assert across == pytest.approx(up)
    lesson.click("Unit")
    lesson.press("Unit across", "End")
    lesson.shows("over 99%", "Across in millimetres")
    lesson.click("Standardise")
    lesson.shows("none of the 7 neighbours change", "standardised")


def test_each_lesson_has_a_link_and_keeps_its_settings(learn):
    lesson = learn("?lesson=flexibility")
    lesson.shows("At k = 1, 0.0% training error", "Bayes floor")
    lesson.press("k on the left", "ArrowRight")
    lesson.shows("At k = 2,", "k = 2 against")
    lesson.click("Redraw the sample 15 times")
    lesson.shows("Two samples disagree", "k = 100 against")
    lesson.click("4 Bias and variance")
    lesson.press("Scatter about the curve", "End")
    lesson.shows("noise 1.000", "Squared bias")
    assert lesson.page.url.endswith("?lesson=bias-variance")
    lesson.click("5 Many dimensions")
    lesson.press("Noise columns", "End")
    lesson.shows("With 1,000 noise columns", "Farthest row")
    assert lesson.page.url.endswith("?lesson=dimensions")
    lesson.page.go_back()
    lesson.shows("noise 1.000", "Squared bias")
    lesson.click("3 Small k, large k")
    lesson.shows("Two samples disagree", "k = 2 against")
