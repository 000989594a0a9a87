"""Choosing what the map shows."""

from streamlit.delta_generator import DeltaGenerator

from knnviz.data.sketch import Sketch
from knnviz.ui import state
from knnviz.ui.pages.columns_switch import columns_switch
from knnviz.ui.widgets import controls
from knnviz.workspace.scene import Scene

_NOTHING = ("nothing",)  # No column can have this name.
_VIEWS = {
    "axes": "Two columns",
    "neighborhood": "Neighbourhood",
    "layout": "Layout (t-SNE)",
    "pca": "Principal components (PCA)",
}
_HELP = (
    "Neighbourhood puts one row at the centre, and its neighbours at their true distances. Layout shows all rows, "
    "and keeps neighbours near. Principal components show the directions in which rows vary most."
)


def render(scene: Scene, bar: DeltaGenerator) -> None:
    view, x, y, columns = (bar.container() for _ in range(4))
    source = scene.workspace.source
    if isinstance(source, Sketch):
        for place, label, name in zip((x, y), ("x axis", "y axis"), source.table, strict=False):
            place.selectbox(label, [name], disabled=True)
        return
    with view:
        _view(scene)
    if scene.axes:
        with x:
            _x_axis(scene)
        with y:
            _y_axis(scene)
        with columns:
            if len(scene.axes) == 1 and scene.plots_features and scene.data.task == "regression":
                controls.switch(
                    "Linear fit", "linear", "Also draws the least-squares line, to compare with KNN's fit."
                )
            else:
                columns_switch(scene)


def _view(scene: Scene) -> None:
    views = dict(_VIEWS)
    if len(scene.usable) == len(scene.measures) <= 2:
        del views["pca"]
    if len(scene.usable) == len(scene.measures) == 1:
        views["axes"] = "The column"
    elif len(scene.plottable) < 2 and len(scene.measures) < 2:
        del views["axes"]

    def change(view: str) -> None:
        state.edit(lambda workspace: workspace.with_view(view))
        if (
            view == "axes" and not (now := state.scene()).axes and len(now.plottable) > 1
        ):  # No pair of numeric features suits.
            _set_axes(
                now,
                *[name for name in dict.fromkeys((*now.usable, *now.plottable)) if name in now.plottable][:2],
            )

    controls.select("View", "view", _HELP, views, scene.view, change)


def _x_axis(scene: Scene) -> None:
    def change(x: str) -> None:
        others = (name for name in (*reversed(scene.axes), *scene.plottable) if name != x)
        _set_axes(scene, x, next(others, None))

    controls.select("x axis", "x", None, _options(scene), scene.axes[0], change)


def _y_axis(scene: Scene) -> None:
    x, y = scene.axes[0], scene.axes[1] if len(scene.axes) > 1 else None
    options: dict[object, str] = _options(scene)
    # With one feature, the picture of its own has the fit, or the regions.
    plain = scene.data.target if scene.data.task == "regression" else _NOTHING
    has_one_feature = scene.usable == scene.measures == (x,)
    if has_one_feature and plain == _NOTHING:
        options = {_NOTHING: "Nothing"} | options

    def change(new: str) -> None:
        if has_one_feature and new in (plain, x):
            return _set_axes(scene, x, None)
        _set_axes(scene, y if new == x and y else x, new)

    controls.select("y axis", "y", None, options, y or plain, change)


def _options(scene: Scene) -> dict[object, str]:
    return {name: name for name in (*scene.plottable, *scene.axes)}


def _set_axes(scene: Scene, x: str, y: str | None) -> None:
    state.edit(lambda workspace: workspace.with_axes(x, y, scene.axes))
