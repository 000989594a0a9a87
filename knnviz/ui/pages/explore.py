"""The map, the vote and the curve."""

from dataclasses import replace

import streamlit as st

from knnviz.data.sketch import MOST_POINTS, Sketch, blank_sketch, sketch_of
from knnviz.map import edits
from knnviz.map.building import build_map
from knnviz.map.model import MapModel
from knnviz.ui import state
from knnviz.ui.pages import view_controls
from knnviz.ui.server.routes import MAPS
from knnviz.ui.widgets import leaks, uploads
from knnviz.ui.widgets.component import mount
from knnviz.workspace.scene import Scene


def render() -> None:
    workspace, snapshot = edits.snapshot(state.session())
    scene = replace(state.scene(), workspace=workspace)
    bar = st.container(key="explore_bar", horizontal=True, vertical_alignment="bottom", gap="xsmall")
    view_controls.render(scene, bar)
    more = bar.container()
    map_model = build_map(scene)
    leaks.warning(scene)
    if isinstance(map_model, MapModel):
        with more, st.container(horizontal=True, horizontal_alignment="right", gap="xsmall", wrap=False):
            _sketch_menu(scene, map_model)
    MAPS[map_model.token] = map_model
    tokens = {"token": map_model.token, "session": state.session().token}
    mount("map", {"kind": "map", "height": "470px"} | tokens | snapshot)


def _is_sketch(scene: Scene) -> bool:
    return isinstance(scene.workspace.source, Sketch)


def _sketch_menu(scene: Scene, map_model: MapModel) -> None:
    session = state.session()

    def trace() -> None:
        labels = scene.target.labels if scene.target else None
        session.start_sketch(sketch_of(scene.data, scene.axes, map_model.places, labels))

    with st.popover("Sketch", key=f"sketch_menu_{session.key}"):
        st.button(
            "Start from blank",
            on_click=state.attempt,
            args=[lambda: session.start_sketch(blank_sketch())],
            width="stretch",
            help="Draw points of your own.",
        )
        if _is_sketch(scene):
            uploads.save_button(
                "Download the sketch", "A .knnviz file that opens as this same scene.", width="stretch"
            )
        else:
            is_flat = (scene.plots_features and len(scene.axes) == 2) or map_model.plots_target
            st.button(
                "Start from these points",
                on_click=state.attempt,
                args=[trace],
                disabled=not is_flat or len(map_model.positions) > MOST_POINTS,
                width="stretch",
                help=f"Draw on a copy of the two plotted columns, of up to {MOST_POINTS:,} rows.",
            )
