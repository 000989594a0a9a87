"""The curve, and what it says."""

from typing import Any

import streamlit as st

from knnviz.analysis.validation import findings
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.figures.curves import choice_figure
from knnviz.ui import scoring, state
from knnviz.ui.choices import MOST_K
from knnviz.ui.scene import Scene
from knnviz.ui.widgets import controls, words
from knnviz.ui.widgets.chart import chart

_MOST_LISTED = 12


def render(shown: Scene, curve: ErrorCurve, k: int) -> None:
    words.lead(findings.verdict(curve))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _figure(shown, curve, k)
    with right:
        words.bullets(
            [
                findings.good_range(curve),
                *findings.at_k(curve, k),
                findings.columns_used(shown.columns),
                *findings.split_sizes(shown.plan, shown.split),
                *curve.notes,
                *scoring.sampling_notes(shown),
            ]
        )
        if len(shown.test_rows):
            words.note(findings.test_score(scoring.test_curve(shown, curve), k))
        _actions(shown, curve, k)


def _figure(shown: Scene, curve: ErrorCurve, k: int) -> None:
    inverse = shown.choices.inverse

    def pick(point: dict[str, Any]) -> None:
        state.update(k=round(1 / point["x"] if inverse else point["x"]))

    figure = choice_figure(curve, scoring.train_error(shown, curve), k, inverse)
    chart(figure, "error_curve", "Error against k", height="clamp(280px, 100vh - 400px, 45vw)", on_click=pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.switch(
            "Plot against 1/k", "inverse", "As in textbooks: the model grows more flexible to the right."
        )
        if len(curve.k) <= _MOST_LISTED:
            words.small(
                f"Errors for k = 1 to {len(curve.k)}: " + ", ".join(f"{error:.3g}" for error in curve.error)
            )


def _actions(shown: Scene, curve: ErrorCurve, k: int) -> None:
    last = len(curve.k)
    if curve.best_k == last > 1:
        words.note(
            f"The best k is at the edge of the range, so a larger one might do better. {_why_no_further(shown, last)}"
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
        if curve.best_k == last > 1 and not _why_no_further(shown, last):
            further = min(2 * last, MOST_K)
            st.button(
                f"Extend to k = {further}",
                on_click=state.update,
                kwargs={"max_k": further},
                help="Score larger values of k too.",
            )
    sampled = curve.validation.sample or scoring.training_sample(shown) or scoring.test_sample(shown)
    if sampled or shown.choices.every_row:
        controls.switch(
            "Score every row", "every_row", "Large tables are scored on a sample unless you ask for all."
        )


def _why_no_further(shown: Scene, last: int) -> str:
    if last < shown.max_k:
        return "There are no more training rows."
    return f"The dashboard stops at {MOST_K}; the Python API has no limit." if last >= MOST_K else ""
