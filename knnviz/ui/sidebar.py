"""The data and the model: the settings that every page shares."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from knnviz.data.generators import GENERATORS
from knnviz.ui import sketching, sources, state
from knnviz.ui.choices import OPTIONS, OWN_TABLE, SKETCH, TEN_POINTS, Choices
from knnviz.ui.server import privacy
from knnviz.ui.widgets import controls


def render() -> None:
    choices = state.choices()
    _data(choices)
    _model(choices)
    uploads = st.session_state.get("uploads", 0)
    st.file_uploader(
        "Open your own table",
        key=f"upload_{uploads}",
        on_change=_open_upload,
        args=[uploads],
        help="CSV, TSV, plain text, Excel or Parquet. It stays in memory, and only you see it.",
    )


def _open_upload(uploads: int) -> None:
    if file := st.session_state[f"upload_{uploads}"]:
        st.session_state.uploads = uploads + 1  # A new key empties the box for the next file.
        privacy.release_upload(file.file_id)
        sources.open_bytes(file.getvalue(), file.name)


def _data(choices: Choices) -> None:
    own = {OWN_TABLE: f"Yours: {table.dataset.name}"} if (table := sources.own_table()) else {}
    own |= {SKETCH: "Your sketch"} if sketching.kept() else {}
    help = "A classic data set, or points drawn at random."
    controls.select("Data", "data", help, own | OPTIONS["data"], change=state.switch_data)
    if choices.data in GENERATORS:
        _generator(choices)
    st.button(
        "Show the ten-point example",
        on_click=state.start_from,
        args=[TEN_POINTS],
        width="stretch",
        help="Ten uniform points, each joined to its two nearest neighbours.",
    )


def _generator(choices: Choices) -> None:
    left, right = st.columns(2)
    with left:
        controls.number("Points", "n", "How many rows to draw.", change=_redraw("n"), step=10)
    with right:
        controls.number("Seed", "seed", "The same seed always draws the same points.", change=_redraw("seed"))
    left, right = st.columns(2)
    uniform = choices.data == "uniform"
    with left:
        help = "The chance that a label is flipped." if uniform else "The standard deviation of the scatter."
        controls.number("Noise", "noise", help, step=0.05, disabled=uniform and not choices.labelled)
    if not GENERATORS[choices.data].fixed_dimensions:
        with right:
            controls.number(
                "Dimensions", "dimensions", "How many columns to draw.", change=_reshape("dimensions")
            )
    if uniform:
        help = "Class B where the mean coordinate is over 0.5, and otherwise A."
        controls.switch("Label the points", "labelled", help, change=_reshape("labelled"))


def _redraw(name: str) -> Callable[[Any], None]:
    return lambda value: state.update(
        **{name: value}, row=None
    )  # The pinned number would name another point.


def _reshape(name: str) -> Callable[[Any], None]:
    def change(value: Any) -> None:
        st.session_state.pop("edits", None)  # They may name a column that is going.
        state.update(**{name: value})

    return change


def _model(choices: Choices) -> None:
    help = (
        "How distance is measured. Euclidean is the straight line, Manhattan the sum of differences and Chebyshev "
        "the largest one. Cosine compares directions, Mahalanobis allows for correlation, and Gower suits a mix "
        "of numbers and categories."
    )
    controls.select("Metric", "metric", help)
    if choices.metric == "minkowski":
        controls.number(
            "Power p", "p", "1 is Manhattan, 2 is Euclidean, and a large p nears Chebyshev.", step=0.5
        )
    controls.segments("Weights", "weights", "By distance, each vote is divided by its neighbour's distance.")
    help = (
        "Puts numeric columns on one scale, so that large units do not dominate. Gower always uses min-max."
    )
    controls.segments(
        "Scaling", "scaling", help, value=choices.scaling_used, disabled=choices.metric == "gower"
    )
    help = (
        "Rows in far emptier places than their neighbours do not vote. They are still predicted and scored."
    )
    controls.switch("Leave outliers out of training", "drop_outliers", help)
