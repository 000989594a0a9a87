"""What the visitor changed, what that did to the error, and the results to take away."""

from dataclasses import replace

import streamlit as st

from knnviz.analysis.inspection.cleaning import Exclude, Relabel, cleaned, kept
from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds
from knnviz.analysis.validation.scores import format_error
from knnviz.errors import InputError, counted
from knnviz.figures.curves import overlay_figure
from knnviz.ui import scoring
from knnviz.ui.pages.inspect.case import Case
from knnviz.ui.widgets import dataframe, words
from knnviz.ui.widgets.chart import chart
from knnviz.ui.widgets.progress import waiting

_OPTIMISTIC = (
    "An error measured after removing or relabelling hard rows is optimistic: new data will still hold "
    "such rows. Change a row only if you know it is wrong, and judge the model on rows you have not cleaned."
)


def undo(shown: Case) -> None:
    steps = shown.desk.steps
    with st.container(gap="xsmall", key="undo"):
        if steps:
            st.button("Undo", on_click=shown.desk.undo, help="Takes back the last change.", width="stretch")
            words.small(f"Change {len(steps):,}: {steps[-1]}")


def render(shown: Case) -> None:
    steps = shown.desk.steps
    left, right = st.columns([2, 3], gap="medium")
    with left:
        words.lead(counted(len(steps), "change") if steps else "Nothing has been changed.")
        words.bullets(map(str, steps))
        words.small("Changes apply to this page and to the cleaned table. The other pages keep the original.")
        _downloads(shown)
        if any(isinstance(step, Exclude | Relabel) for step in steps):
            words.note(_OPTIMISTIC)
    if steps and shown.target is not None:
        with right:
            _curves(shown)


def _downloads(shown: Case) -> None:
    table, steps, report = shown.scene.data.table, shown.desk.steps, shown.report
    with st.container(horizontal=True):
        help = "Every column and row that is left, with your changes, as CSV."
        dataframe.download("Download the cleaned table", "cleaned", lambda: cleaned(table, steps), help)
        help = "Everything that is still flagged, by its row number in the original table, as CSV."
        dataframe.download("Download the findings", "findings", report.findings, help)


def _curves(shown: Case) -> None:
    scene = shown.scene
    before = scoring.curve(scene, scoring.sample_size(scene))
    key = (scene.model_key, scene.plan, scene.max_k, before.validation.sample, before.weights, before.scoring)
    curves = {
        "Before": before,
        "After": scene.remember("cleaned curve", (key, shown.desk.steps), lambda: _after(shown, before)),
    }
    chart(
        overlay_figure(curves), "before_and_after", "Held-out error before and after the changes", height=340
    )
    lowest = (
        f"{name}, the best is {format_error(curve.error.min(), curve.scoring)}, at k = {curve.best_k}."
        for name, curve in curves.items()
    )
    sample = f" A random {before.validation.sample:,} rows were scored." if before.validation.sample else ""
    words.small(f"{' '.join(lowest)} Both use the same folds.{sample}")


def _after(shown: Case, before: ErrorCurve) -> ErrorCurve:
    """The same folds less the excluded rows, so that nothing but the changes moves the curve."""
    assert shown.target is not None
    stays, folds = kept(len(shown.table), shown.desk.steps), before.validation.folds
    pairs = [(train[stays[train]], test[stays[test]]) for train, test in folds.pairs]
    pairs = [(train, test) for train, test in pairs if len(train) > folds.leave_one_out and len(test)]
    if not pairs:
        raise InputError("No fold has rows left to train on and to score. Undo the last exclusion.")
    changed = replace(
        before.validation,
        features=shown.features,
        target=shown.target,
        folds=Folds(pairs, folds.leave_one_out),
        stored=(),
    )
    with waiting("Scoring the cleaned table"):
        return score(changed, before.weights, before.scoring)
