"""The map, the vote and the curve."""

import streamlit as st

from knnviz.ui import controls, scene, state
from knnviz.ui.map import boards, component
from knnviz.ui.scene import Scene

# No column can have this name.
_PCA = ("principal components",)


def render() -> None:
    shown = scene.current()
    x, y, columns = st.columns([3, 3, 4], vertical_alignment="bottom")
    with x:
        _x_axis(shown)
    with y:
        _y_axis(shown)
    with columns:
        columns_switch(shown)
    component.show(boards.for_scene(shown))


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
    controls.select("Across", "x", help, options, shown.axes[0] if shown.axes else _PCA, change)


def _y_axis(shown: Scene) -> None:
    help = "The column plotted from bottom to top."
    if len(shown.axes) < 2:
        regression = shown.data.task == "regression"
        fixed = "Second component" if not shown.axes else str(shown.data.target) if regression else "Nothing"
        st.selectbox("Up", [fixed], help=help, disabled=True)
        return
    x, y = shown.axes
    options = {name: name for name in shown.measures}
    controls.select("Up", "y", help, options, y, lambda new: _set_axes(shown, y if new == x else x, new))


def _set_axes(shown: Scene, x: str, y: str | None) -> None:
    # Leaving principal components keeps the model, which used every column.
    state.update(x=x, y=y, pca=False, query=None, columns=shown.choices.columns if shown.axes else "all")


def columns_switch(shown: Scene) -> None:
    fixed = len(shown.axes) in (0, len(shown.usable))
    controls.segments(
        "Distance uses",
        "columns",
        "The map, the vote and every curve describe the same model, built on these columns.",
        {
            "plotted": "The plotted columns",
            "all": f"All {len(shown.usable):,} columns" if len(shown.usable) > 2 else "All columns",
        },
        value=shown.choices.columns if not fixed else "plotted" if shown.axes else "all",
        disabled=fixed,
    )
