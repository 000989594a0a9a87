"""What is wrong with this table, with the evidence."""

from collections.abc import Callable

import streamlit as st

from knnviz.text import counted
from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.pages.inspect import changes, checks, columns, missing
from knnviz.ui.widgets import controls, words
from knnviz.workspace.inspection import Inspection
from knnviz.workspace.settings import OPTIONS

_TABS: dict[str, Callable[[Inspection], None]] = {
    "suspect_labels": checks.suspect_labels,
    "outliers": checks.outliers,
    "duplicates": checks.duplicates,
    "columns": columns.render,
    "missing": missing.render,
    "overlap": checks.overlap,
    "changes": changes.render,
}
_SCALINGS = {None: "unscaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}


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
        words.small(" ".join([_basis(inspection), *inspection.report.notes]))
    if state.settings().pages.inspect_tab is None:  # Settled once, so that a fix does not move the visitor.
        state.update(inspect_tab=inspection.report.statements[0].topic)
    name, tab = controls.tabs("inspect_tab", inspection.counts)
    with tab, guarded():
        _TABS[name](inspection)


def _basis(inspection: Inspection) -> str:
    scene, rows = inspection.scene, counted(len(inspection.report.features), "row")
    distance, columns = (
        scene.settings.model.distance,
        counted(len(scene.columns), "number" if scene.edited.vectors else "column"),
    )
    measure = f"{OPTIONS['metric'][distance.metric]} distance on {columns}, {_SCALINGS[distance.scaling]}"
    if inspection.sample_size:
        basis = f"A random {rows} of {inspection.row_count:,} were inspected, by {measure}."
        basis += " The sample misses the faults of other rows, and most duplicates."
    else:
        basis = f"{rows} inspected, by {measure}."
    test = len(scene.test_rows)
    return basis + (f" The test set of {counted(test, 'row')} is left out." if test else "")
