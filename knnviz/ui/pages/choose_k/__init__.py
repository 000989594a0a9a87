"""Does KNN work on this data, with which settings, and how sure is that?"""

import streamlit as st

from knnviz.ui import scene, scoring
from knnviz.ui.guard import guarded
from knnviz.ui.pages.choose_k import compare, mistakes, predict, settings, summary, takeaway
from knnviz.ui.widgets import words

_TABS = {
    "Error against k": summary.render,
    "Mistakes": mistakes.render,
    "Compare settings": compare.render,
    "Predict new rows": predict.render,
    "Take it away": takeaway.render,
}


def render() -> None:
    shown = scene.current()
    if shown.target is None:
        words.note(
            "This data has no target, so there is nothing to predict. Choose one on the Data page, or label the points."
        )
        return
    settings.render(shown)
    curve = scoring.curve(shown, scoring.sample_size(shown))
    k = min(shown.choices.k, len(curve.k))
    with st.container(key="messages_on_k"):
        if k < shown.choices.k:
            words.note(
                f"k = {shown.choices.k} is more than a training fold holds, so this page uses k = {k}."
            )
    for tab, show in zip(
        st.tabs(list(_TABS), key="choose_tab", on_change="rerun"), _TABS.values(), strict=True
    ):
        if tab.open:
            with tab, guarded():
                show(shown, curve, k)
