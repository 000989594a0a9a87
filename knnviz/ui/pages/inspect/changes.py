"""What the visitor changed, what that did to the error, and the results to download."""

import streamlit as st

from knnviz.analysis.validation.scores import format_error
from knnviz.figures.curves import overlay_figure
from knnviz.ui.widgets import changes, dataframe, leaks, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import comparison, exports
from knnviz.workspace.inspection import Inspection
from knnviz.workspace.scene import Scene

_OPTIMISTIC = (
    "An error measured after excluding or relabelling hard rows is optimistic: new data will still hold such "
    "rows. So Explore and Choose k also give the error with every held-out row scored as it came."
)


def undo(scene: Scene) -> None:
    made = scene.workspace.changes
    with st.container(gap="xsmall", key="undo"):
        if made:
            changes.undo_button(made[-1], "last", help="Takes back the last change.", width="stretch")
            words.small(f"Change {len(made):,}: {exports.described_changes(scene)[-1].sentence}")


def render(inspection: Inspection) -> None:
    scene, report = inspection.scene, inspection.report
    left, right = st.columns([2, 3], gap="medium")
    with left:
        words.lead(changes.summary(scene) if scene.workspace.changes else "Nothing has been changed.")
        changes.change_list(scene)
        with st.container(horizontal=True):
            changes.download_cleaned(scene)
            help = "Everything that is still flagged, with each row's number and identifier, as CSV."
            dataframe.download("Download the findings", "findings", report.findings, help)
        if scene.before_cleaning:
            words.note(_OPTIMISTIC)
    with right:
        _curves(inspection.in_use.with_settings(columns="all"))


def _curves(scene: Scene) -> None:
    if not (curves := comparison.before_and_after(scene)):
        return
    leaks.warning(scene)
    description = "Held-out error before and after the changes"
    chart(overlay_figure(curves), "before_and_after", description, height=340)
    lowest = [
        f"{name}, the lowest error is {format_error(curve.error.min(), curve.scoring)}, at k = {curve.best_k}."
        for name, curve in curves.items()
    ]
    sample = next(iter(curves.values())).validation.sample
    if len(scene.data.table) < len(scene.all_rows.table) or scene.before_cleaning:
        lowest.append("Changing rows also changes the folds, so a small gap from Before is chance.")
    words.small(" ".join(lowest) + (f" A random {sample:,} rows were scored." if sample else ""))
