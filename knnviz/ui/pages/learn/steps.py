"""Lesson 1: KNN step by step, in NumPy."""

from typing import Any

import streamlit as st

from knnviz.analysis.lessons import exercise
from knnviz.analysis.lessons.steps import work_through
from knnviz.errors import InputError
from knnviz.figures.lessons.steps import step_figure
from knnviz.ui.pages.learn import slide
from knnviz.ui.pages.learn.narration import STEPS
from knnviz.ui.widgets import controls, words
from knnviz.ui.widgets.component import mount

_SOURCES = {"uniform": "Uniform points", "typed": "Type an exercise"}
_EXAMPLE = "2 2 ?\n1 1 apple\n2 3 apple\n4 2 pear\n2 0 apple\n5 4 pear\n3 5 pear"


def _render() -> None:
    stage, (turn, first, second, third) = slide.layout(5, 10, 5, 6)
    titles = {name: f"{i + 1}: {step.title}" for i, (name, step) in enumerate(STEPS.items())}
    with turn:
        mount("clicker", {"kind": "clicker", "slider": slide.remembered("step")["key"]})
    help = "One line of NumPy at a time."
    step = first.select_slider(
        "Step", list(titles), format_func=titles.__getitem__, help=help, **slide.remembered("step")
    )
    with third.popover(
        "Points and row", help="Change the points, type your own, or choose a row.", width="stretch"
    ):
        points = _points()
        row = _row(points)
    with second:
        k = _bounded(st.slider, "k", "k", 3, 1, len(points.X) - 1, help="How many neighbours vote.")
    working = work_through(points, row, k)
    with stage:
        description = f"The points, and the array at step {titles[step]}"
        sentences = STEPS[step].sentences(working)
        slide.show(
            step_figure(working, step), "steps", description, sentences, working.code[step], on_click=_choose
        )


def _points() -> exercise.Exercise:
    help = "Random points in the unit square, or a small exercise of your own."
    source = st.segmented_control(
        "Source",
        list(_SOURCES),
        default="uniform",
        format_func=_SOURCES.__getitem__,
        required=True,
        help=help,
        **slide.remembered("source"),
    )
    if source == "typed":
        return _typed()
    limits = exercise.FEWEST_ROWS, exercise.MOST_ROWS
    n = st.number_input("How many", *limits, 10, help="How many points to draw.", **slide.remembered("n"))
    seed = st.number_input(
        "Seed", 0, 2**32 - 1, 42, help="Another seed gives other points.", **slide.remembered("seed")
    )
    return exercise.uniform(n, seed)


def _typed() -> exercise.Exercise:
    """While the text cannot be read, it stays as typed, and the last exercise that could be stays on show."""
    help = "A point a line: one to three numbers, then its class. Give the class ? to a point to classify."
    text = st.text_area("Numbers, then a class", _EXAMPLE, 190, 2000, help=help, **slide.remembered("typed"))
    st.button("Apply", help="Or Ctrl+Enter.")  # Leaving the box is what applies it.
    try:
        points = exercise.typed(text)
        work_through(points, 0, 1)
    except InputError as error:
        words.error(f"{error} The figure still shows the exercise as it was.")
        return exercise.typed(st.session_state.get("learn_readable", _EXAMPLE))
    st.session_state.learn_readable = text
    return points


def _row(points: exercise.Exercise) -> int:
    if points.asked is not None:
        return points.asked
    help = "The row that is lit. Clicking a point, or a row of the array, does the same."
    return _bounded(st.number_input, "Row", "row", 0, 0, len(points.X) - 1, help=help)


def _bounded(widget: Any, label: str, name: str, default: int, least: int, most: int, help: str) -> int:
    """A control whose limit depends on the points. What was asked for returns once there is room."""
    wanted = f"learn_wanted_{name}"
    value = min(st.session_state.get(wanted, default), most)
    # A slider whose limit changes under the same key shows its least value, whatever it holds.
    keywords = controls.bound(
        f"learn_{name}_to_{most}", value, lambda new: st.session_state.update({wanted: new})
    )
    return widget(label, least, most, help=help, **keywords)


def _choose(point: dict[str, Any] | None) -> None:
    if point and isinstance(point.get("customdata"), int):
        st.session_state.learn_wanted_row = max(point["customdata"], 0)


LESSON = slide.Lesson("Step by step", "KNN is a few lines of NumPy", _render)
