"""Does KNN work on this data, with which settings, and how sure is that?"""

import streamlit as st

from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.pages.choose_k import compare, curve, features, mistakes, settings
from knnviz.ui.widgets import background, controls, leaks, target, words
from knnviz.workspace.judging import Judgement

_TABS = {
    "curve": curve.render,
    "mistakes": mistakes.render,
    "features": features.render,
    "compare": compare.render,
}


def render() -> None:
    scene = state.scene()
    if target.say_if_lacking(scene):
        return
    # The settings are drawn first, so that one which leaves no curve can still be changed.
    top = st.container(key="verdict", gap="xsmall")
    actions = settings.render(scene)
    judgement = Judgement(scene)
    learning = judgement.learning
    learned = learning.look() if learning else None  # Before the verdict reads its result.
    with top:
        _verdict(judgement)
    with actions:
        _actions(judgement)
    name, tab = controls.tabs("choose_tab")
    with tab, guarded():
        _TABS[name](judgement)
    if judgement.seen is None and learning is not None:
        background.follow(learning, "Trying the learned metric", learned)
    else:
        background.follow(judgement.job, "Fitting other models", judgement.seen, judgement.fits_per_model)


def _verdict(judgement: Judgement) -> None:
    words.lead(judgement.headline)
    words.paragraphs([f"{judgement.scores} {judgement.learned_offer}".strip(), judgement.rare_class])
    leaks.warning(judgement.scene)
    words.small(" ".join(judgement.caveats))
    chosen = judgement.scene.settings.model.k
    if judgement.k < chosen:
        words.note(f"k = {chosen} is more than a training fold holds, so this page uses k = {judgement.k}.")


def _actions(judgement: Judgement) -> None:
    best_k = judgement.curve.best_k
    if judgement.k != best_k:
        help = f"Every page now uses k = {judgement.k}. This makes them use the best k."
        st.button(f"Use k = {best_k}", type="primary", on_click=state.update, kwargs={"k": best_k}, help=help)
    if learned := judgement.learned_curve:
        help = "A distance that is fitted to the target. Features shows what it learned."
        settings = {"metric": "learned", "k": learned.best_k}
        st.button("Use the learned metric", on_click=state.update, kwargs=settings, help=help)
    background.offer(judgement.job, "Fit other models")
