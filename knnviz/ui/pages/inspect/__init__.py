"""What is wrong with this table, with the evidence."""

from collections.abc import Callable

import streamlit as st

from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.pages.inspect import changes, checks, columns, missing
from knnviz.ui.widgets import controls, words
from knnviz.workspace.inspection import Inspection

_TABS: dict[str, Callable[[Inspection], None]] = {
    "suspect_labels": checks.suspect_labels,
    "outliers": checks.outliers,
    "duplicates": checks.duplicates,
    "columns": columns.render,
    "missing": missing.render,
    "overlap": checks.overlap,
    "changes": changes.render,
}


def render() -> None:
    inspection = Inspection(state.scene())
    left, right = st.columns([4, 1])
    with right:  # First, so that a change which leaves nothing to inspect can still be undone.
        changes.undo(inspection.scene)
        if inspection.affordable_rows:
            controls.switch("Inspect every row", "inspect_every_row", "Exact, but slower than the sample.")
    with left, st.container(key="summary", gap="xsmall"):
        first, *others = inspection.report.summary
        words.lead(first)
        words.bullets(others)
        words.small(" ".join([inspection.basis, *inspection.report.notes]))
    if state.settings().pages.inspect_tab is None:  # Settled once, so that a fix does not move the visitor.
        state.update(inspect_tab=inspection.report.statements[0].topic)
    name, tab = controls.tabs("inspect_tab", inspection.counts)
    with tab, guarded():
        _TABS[name](inspection)
