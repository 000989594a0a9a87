"""The curve, and what it says."""

from typing import Any

import streamlit as st

from knnviz.analysis.validation import findings
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.figures.curves import choice_figure
from knnviz.text import rounded
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import scoring
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import MOST_K

_MOST_LISTED = 12


def render(judgement: Judgement) -> None:
    curve, k = judgement.curve, judgement.k
    left, right = st.columns([2, 1], gap="medium")
    with left:
        _figure(judgement)
    with right:
        words.bullets([findings.at_k(curve, k, judgement.uncleaned), findings.good_range(curve)])
        if test_score := judgement.test_score:
            words.note(test_score)
        _actions(judgement.scene, curve)
        pooling, *others = judgement.details
        words.small(pooling)
        with st.expander("Details", type="compact"):
            words.bullets(others)


def _figure(judgement: Judgement) -> None:
    scene, curve = judgement.scene, judgement.curve
    inverse = scene.settings.view.inverse

    def pick(point: dict[str, Any]) -> None:
        state.update(k=round(1 / point["x"] if inverse else point["x"]))

    training = scoring.training_curve(scene, curve).error
    figure = choice_figure(curve, training, judgement.k, inverse, judgement.references, judgement.uncleaned)
    chart(figure, "error_curve", "Error against k", height="clamp(280px, 100vh - 385px, 45vw)", on_click=pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.switch(
            "Plot against 1/k", "inverse", "As in textbooks: the model grows more flexible to the right."
        )
        if len(curve.k) <= _MOST_LISTED:
            words.small(
                f"Errors for k = 1 to {len(curve.k)}: "
                + ("; " if curve.error.max() >= 1000 else ", ").join(
                    f"{error:.3g}" if error < 100 else rounded(error) for error in curve.error
                )
            )


def _actions(scene: Scene, curve: ErrorCurve) -> None:
    last = len(curve.k)
    if curve.best_k == last > 1:
        limit, further = _why_no_further(scene, last), min(2 * last, MOST_K)
        words.note(f"The best k is at the edge of the range, so a larger one might do better. {limit}")
        if not limit:
            help = "Score larger values of k too."
            st.button(f"Extend to k = {further}", on_click=state.update, kwargs={"max_k": further}, help=help)
    sampled = curve.validation.sample or scoring.training_sample(scene) or scoring.test_sample(scene)
    if sampled or scene.settings.validation.every_row:
        words.small(" ".join(scoring.sampling_notes(scene)))
        controls.switch(
            "Score every row", "every_row", "Large tables are scored on a sample unless you ask for all."
        )


def _why_no_further(scene: Scene, last: int) -> str:
    if last < scene.max_k:
        return "There are no more training rows."
    return f"The dashboard stops at {MOST_K}; the Python API has no limit." if last >= MOST_K else ""
