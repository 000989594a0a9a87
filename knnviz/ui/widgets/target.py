"""Choosing the column to predict."""

import streamlit as st

from knnviz.data.dataset import holds_vectors
from knnviz.data.sketch import Sketch
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene

_NO_TARGET = ("no target",)  # No column can have this name.


def menu(scene: Scene) -> None:
    data = scene.edited
    names = [name for name, column in data.table.items() if not holds_vectors(column)]
    controls.select(
        "Target",
        "target",
        "The column to predict.",
        {_NO_TARGET: "None, just find neighbours"} | {name: name for name in names},
        data.target or _NO_TARGET,
        lambda name: _choose(None if name == _NO_TARGET else name),
        disabled=isinstance(scene.workspace.source, Sketch),
    )


def question(scene: Scene) -> None:
    """Asked only while the target is a guess on weak evidence."""
    data = scene.edited
    if not data.target_candidates:
        return
    with st.container(key="question", border=True, gap="xsmall"):
        words.lead("Which column do you want to predict?")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            for i, name in enumerate(data.target_candidates):
                st.button(words.literal(name), key=f"candidate_{i}", on_click=_choose, args=[name])
            st.button("None, just find neighbours", on_click=_choose, args=[None])
            meanwhile = "no target" if data.target is None else f"“{data.target}”"
            words.small(
                f"Or choose any other under Target, in the sidebar. Until then, the page uses {meanwhile}."
            )


def _choose(name: str | None) -> None:
    state.edit(lambda workspace: workspace.with_target(name))


def say_if_lacking(scene: Scene) -> bool:
    """For a page that needs a target."""
    if scene.usable and scene.target is None:
        words.note(
            "This data has no target, so there is nothing to predict. Choose one in the sidebar, or label the points."
        )
    return scene.target is None
