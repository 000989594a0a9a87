"""What is wrong with this table, with the evidence."""

from collections.abc import Callable

import streamlit as st

from knnviz.errors import counted
from knnviz.ui.choices import OPTIONS
from knnviz.ui.guard import guarded
from knnviz.ui.pages.inspect import case, changes, checks
from knnviz.ui.pages.inspect.case import Case
from knnviz.ui.widgets import controls, words

_TABS: dict[str, Callable[[Case], None]] = {
    "Suspect labels": checks.suspect_labels,
    "Outliers": checks.outliers,
    "Duplicates": checks.duplicates,
    "Columns": checks.columns,
    "Class overlap": checks.overlap,
    "Changes and downloads": changes.render,
}
_SCALINGS = {None: "unscaled", "standard": "standardised", "minmax": "scaled from 0 to 1"}


def render() -> None:
    shown = case.current()
    left, right = st.columns([4, 1])
    with right:  # First, so that a change which leaves nothing to inspect can still be undone.
        changes.undo(shown)
        _sample_switch(shown)
    with left, st.container(key="summary", gap="xsmall"):
        first, *others = shown.report.summary
        words.lead(first)
        words.bullets(others)
        words.small(" ".join([_basis(shown), *shown.report.notes]))
    tabs = st.tabs(list(_TABS), default=_opening_tab(shown), key=_tabs_key(shown), on_change="rerun")
    for tab, show in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab, guarded():
                show(shown)


def _tabs_key(shown: Case) -> str:
    return f"inspect_tab_{shown.desk.digest[:16]}"


def _opening_tab(shown: Case) -> str:
    """The first with something to show. It is settled once, as a new default would move the visitor."""
    report, desk = shown.report, shown.desk
    tables = (report.suspect_labels, report.outliers, report.duplicates, report.columns)
    quiet = "Suspect labels" if report.target_checked else "Outliers"
    desk.tab = desk.tab or next(
        (name for name, table in zip(_TABS, tables, strict=False) if len(table)), quiet
    )
    return desk.tab


def _sample_switch(shown: Case) -> None:
    if shown.sample_size:
        keywords = controls.bound(
            "inspect_all", shown.desk.every_row, lambda on: setattr(shown.desk, "every_row", on)
        )
        st.toggle("Inspect every row", help="Exact, but slower than the sample.", **keywords)


def _basis(shown: Case) -> str:
    distance, rows = shown.scene.choices.distance, counted(len(shown.report.features), "row")
    scaling = _SCALINGS[distance.scaling]
    measure = (
        f"{OPTIONS['metric'][distance.metric]} distance on {counted(len(shown.columns), 'column')}, {scaling}"
    )
    if shown.sample_size and not shown.desk.every_row:
        basis = f"A random {rows} of {len(shown.open_rows):,} were inspected, by {measure}."
        basis += " The sample misses the faults of other rows, and most duplicates."
    else:
        basis = f"{rows} inspected, by {measure}."
    test = len(shown.scene.test_rows)
    return basis + (f" The test set of {counted(test, 'row')} is left out." if test else "")
