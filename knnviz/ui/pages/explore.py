"""The map, the vote and the curve."""

import streamlit as st

from knnviz.data.sketch import MOST_POINTS, blank_sketch, sketch_of
from knnviz.map.handout import handout
from knnviz.map.model import MapModel
from knnviz.ui import boards, scene, sketching, state
from knnviz.ui.pages.columns_switch import columns_switch
from knnviz.ui.scene import Scene
from knnviz.ui.widgets import controls, dataframe, live_map

# No column can have this name.
_PCA = ("principal components",)


def render() -> None:
    sketch = sketching.shown()
    bar = st.container(key="explore_bar", horizontal=True, vertical_alignment="bottom", gap="xsmall")
    x, y, columns, more = (bar.container() for _ in range(4))
    if sketch and not len(sketch.table):
        for column, label, name in zip((x, y), ("Across", "Up"), sketch.table, strict=False):
            column.selectbox(label, [name], disabled=True)
        live_map.show(boards.for_empty(sketch).token)
        return
    shown = scene.current()
    with x:
        _x_axis(shown)
    with y:
        _y_axis(shown)
    with columns:
        columns_switch(shown)
    board = boards.for_scene(shown)
    with more, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", wrap=False):
        _sketch_menu(shown, board)
        _handout_button(board)
    live_map.show(board.token)


def _sketch_menu(shown: Scene, board: MapModel) -> None:
    def trace() -> None:
        sketching.start(
            sketch_of(shown.data, shown.axes, board.positions, shown.target.labels if shown.target else None)
        )

    with st.popover("Sketch", key=f"sketch_menu_{state.revision()}"):
        st.button(
            "Start from blank",
            on_click=lambda: sketching.start(blank_sketch()),
            width="stretch",
            help="Draw points of your own.",
        )
        if sketch := sketching.shown():
            dataframe.download(
                "Download the sketch",
                "sketch",
                lambda: sketch.table,
                "A CSV file that opens again as it is.",
                width="stretch",
            )
        else:
            traceable = (len(shown.axes) == 2 or board.plots_target) and len(board.positions) <= MOST_POINTS
            help = f"Draw on a copy of the two plotted columns, of up to {MOST_POINTS:,} rows."
            st.button(
                "Start from these points", on_click=trace, disabled=not traceable, width="stretch", help=help
            )


def _handout_button(board: MapModel) -> None:
    kept = live_map.kept()
    help = "This map as one HTML file that works offline. It contains the rows that it shows."
    st.download_button(
        "Handout",
        lambda: handout(board, kept),
        "knnviz-map.html",
        "text/html",
        help=help,
        on_click="ignore",
    )


def _x_axis(shown: Scene) -> None:
    options: dict[object, str] = {
        name: name for name in shown.measures if len(shown.measures) > 1 or shown.axes
    }
    if len(shown.usable) > 2 or not shown.axes:
        options[_PCA] = "Principal components (PCA)"

    def change(x: object) -> None:
        if x == _PCA:
            state.update(pca=True, query=None)
        else:
            _set_axes(shown, str(x), next((name for name in reversed(shown.axes) if name != x), None))

    help = "The column plotted from left to right. Principal components show the most of all columns at once."
    controls.select(
        "Across",
        "x",
        help,
        options,
        shown.axes[0] if shown.axes else _PCA,
        change,
        disabled=bool(sketching.shown()),
    )


def _y_axis(shown: Scene) -> None:
    help = "The column plotted from bottom to top."
    if len(shown.axes) < 2:
        regression = shown.data.task == "regression"
        fixed = "Second component" if not shown.axes else str(shown.data.target) if regression else "Nothing"
        st.selectbox("Up", [fixed], help=help, disabled=True)
        return
    x, y = shown.axes
    options = {name: name for name in shown.measures}
    controls.select(
        "Up",
        "y",
        help,
        options,
        y,
        lambda new: _set_axes(shown, y if new == x else x, new),
        disabled=bool(sketching.shown()),
    )


def _set_axes(shown: Scene, x: str, y: str | None) -> None:
    query = shown.choices.query
    swapped = query[::-1] if query and (y, x) == shown.axes else None
    # Leaving principal components keeps the model, which used every column.
    state.update(x=x, y=y, pca=False, query=swapped, columns=shown.choices.columns if shown.axes else "all")
