"""Does KNN work on this data, with which settings, and how sure is that?"""

import streamlit as st

from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.pages.choose_k import compare, export, mistakes, predict, settings, summary
from knnviz.ui.widgets import controls, leaks, words
from knnviz.workspace import scoring

_TABS = {
    "curve": summary.render,
    "mistakes": mistakes.render,
    "compare": compare.render,
    "predict": predict.render,
    "export": export.render,
}


def render() -> None:
    scene = state.scene()
    if scene.usable and scene.target is None:
        words.note(
            "This data has no target, so there is nothing to predict. Choose one on the Data page, or label the points."
        )
        return
    settings.render(scene)
    curve, chosen = scoring.curve(scene, scoring.sample_size(scene)), scene.settings.model.k
    k = min(chosen, len(curve.k))
    with st.container(key="messages_on_k"):
        if k < chosen:
            words.note(f"k = {chosen} is more than a training fold holds, so this page uses k = {k}.")
    leaks.warning(scene)
    name, tab = controls.tabs("choose_tab")
    with tab, guarded():
        _TABS[name](scene, curve, k)
