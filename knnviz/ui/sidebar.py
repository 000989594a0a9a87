"""The data and the model: the settings that every page shares."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from knnviz.data.generators import GENERATORS
from knnviz.data.sources import Generated
from knnviz.engine.metrics import FIXED_SCALINGS
from knnviz.errors import InputError
from knnviz.ui import export_menu, state
from knnviz.ui.widgets import changes, controls, target, uploads, words
from knnviz.workspace.scene import Scene


def render() -> None:
    session = state.session()
    help = (
        "Your table, a classic data set, random points, or an example. Each keeps its changes and settings."
    )
    key = None if session.is_lost else session.key
    controls.select(
        "Data",
        "data",
        help,
        session.workspaces.labels(),
        key,
        session.switch_to,
        index=None if key is None else 0,
    )
    if session.is_lost:
        return
    workspace = session.workspace
    target.menu(state.scene())
    with st.container(key="applied", gap="xsmall"):
        if workspace.changes:
            words.small(f"{changes.summary(state.scene())} See the Data page.")
        if isinstance(workspace.source, Generated):
            _generator(workspace.source)
    _model(state.scene())
    help = "CSV, Excel, JSON, Parquet and more, or a saved .knnviz file. It stays in memory, and only you see it."
    uploads.upload_box("Open your own table", "table", state.open_file, help)
    export_menu.render()


def _generator(source: Generated) -> None:
    def parameter(name: str) -> dict[str, Any]:
        def change(value: Any) -> None:
            now = state.workspace().source  # Another parameter may have changed in the same run.
            if isinstance(now, Generated):
                state.replace_source(replace(now, **{name: value}))

        return {"name": name, "value": getattr(source, name), "change": change}

    left, right = st.columns(2)
    with left:
        controls.number("Points", help="How many rows to draw.", step=10, **parameter("n"))
    with right:
        controls.number("Seed", help="The same seed always draws the same points.", **parameter("seed"))
    left, right = st.columns(2)
    uniform = source.name == "uniform"
    with left:
        help = "The chance that a label is flipped." if uniform else "The standard deviation of the scatter."
        controls.number(
            "Noise", help=help, step=0.05, disabled=uniform and not source.labelled, **parameter("noise")
        )
    if not GENERATORS[source.name].fixed_dimensions:
        with right:
            controls.number("Dimensions", help="How many columns to draw.", **parameter("dimensions"))
    if uniform:
        help = "Class B where the mean coordinate is over 0.5, and otherwise A."
        controls.switch("Label the points", help=help, **parameter("labelled"))


def _model(scene: Scene) -> None:
    model = scene.settings.model
    help = (
        "How distance is measured. Euclidean is the straight line, Manhattan the sum of differences and Chebyshev "
        "the largest one. Cosine compares directions, Mahalanobis allows for correlation, and Gower suits a mix "
        "of numbers and categories. Learned fits the distance to the target, so that columns which matter count more."
    )
    controls.select("Metric", "metric", help)
    if model.metric == "minkowski":
        controls.number(
            "Power p", "p", "1 is Manhattan, 2 is Euclidean, and a large p nears Chebyshev.", step=0.5
        )
    controls.segments("Weights", "weights", "By distance, each vote is divided by its neighbour's distance.")
    if scene.data.task == "classification":
        with suppress(InputError):  # The page says what is wrong with the target.
            _class_weights(scene)
    help = "Puts numeric columns on one scale, so that large units do not dominate. Gower and Learned fix it."
    controls.segments(
        "Scaling", "scaling", help, value=model.scaling_used, disabled=model.metric in FIXED_SCALINGS
    )
    help = (
        "Rows in far emptier places than their neighbours do not vote. They are still predicted and scored."
    )
    controls.switch("Leave outliers out of training", "drop_outliers", help)


def _class_weights(scene: Scene) -> None:
    options, value = {"none": "Equal", "balanced": "Balanced"}, "balanced" if scene.class_weight else "none"
    if scene.threshold is not None:
        options["threshold"], value = "Threshold", "threshold"

    def change(chosen: str) -> None:
        if chosen != "threshold":
            state.update(class_weight=chosen, threshold=None)

    help = (
        "Balanced divides each vote by its class's share of the rows, so that a rare class can win. "
        "With two classes, Mistakes on Choose k can set a threshold instead."
    )
    controls.segments("Class weights", "class_weight", help, options, value, change)
