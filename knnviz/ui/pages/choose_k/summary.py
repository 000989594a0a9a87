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
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import MOST_K

_MOST_LISTED = 12


def render(scene: Scene, curve: ErrorCurve, k: int) -> None:
    uncleaned = scoring.uncleaned_curve(scene, curve)
    with st.container(gap="xsmall"):
        words.lead(findings.verdict(curve, uncleaned))
        if uncleaned is not None:
            words.note(findings.after_cleaning(curve))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _figure(scene, curve, uncleaned, k)
    with right:
        words.bullets(
            [
                findings.good_range(curve),
                *findings.at_k(curve, k, uncleaned),
                findings.columns_used(scene.columns),
                *findings.split_sizes(scene.plan, scene.split),
                *curve.remarks,
                *scoring.sampling_notes(scene),
            ]
        )
        if len(scene.test_rows):
            tested = scoring.test_curve(scene, curve)
            words.note(findings.test_score(tested, k, scoring.uncleaned_test_curve(scene, curve)))
        _actions(scene, curve, k)


def _figure(scene: Scene, curve: ErrorCurve, uncleaned: ErrorCurve | None, k: int) -> None:
    inverse = scene.settings.view.inverse

    def pick(point: dict[str, Any]) -> None:
        state.update(k=round(1 / point["x"] if inverse else point["x"]))

    figure = choice_figure(curve, scoring.training_curve(scene, curve).error, k, inverse, uncleaned)
    chart(figure, "error_curve", "Error against k", height="clamp(280px, 100vh - 400px, 45vw)", on_click=pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.switch(
            "Plot against 1/k", "inverse", "As in textbooks: the model grows more flexible to the right."
        )
        if len(curve.k) <= _MOST_LISTED:
            words.small(
                f"Errors for k = 1 to {len(curve.k)}: "
                + ", ".join(f"{error:.3g}" if error < 1000 else rounded(error) for error in curve.error)
            )


def _actions(scene: Scene, curve: ErrorCurve, k: int) -> None:
    last = len(curve.k)
    if curve.best_k == last > 1:
        words.note(
            f"The best k is at the edge of the range, so a larger one might do better. {_why_no_further(scene, last)}"
        )
    with st.container(horizontal=True):
        if k != curve.best_k:
            st.button(
                f"Use k = {curve.best_k}",
                type="primary",
                on_click=state.update,
                kwargs={"k": curve.best_k},
                help="Make the best k the chosen one.",
            )
        if curve.best_k == last > 1 and not _why_no_further(scene, last):
            further = min(2 * last, MOST_K)
            st.button(
                f"Extend to k = {further}",
                on_click=state.update,
                kwargs={"max_k": further},
                help="Score larger values of k too.",
            )
    sampled = curve.validation.sample or scoring.training_sample(scene) or scoring.test_sample(scene)
    if sampled or scene.settings.validation.every_row:
        controls.switch(
            "Score every row", "every_row", "Large tables are scored on a sample unless you ask for all."
        )


def _why_no_further(scene: Scene, last: int) -> str:
    if last < scene.max_k:
        return "There are no more training rows."
    return f"The dashboard stops at {MOST_K}; the Python API has no limit." if last >= MOST_K else ""
