"""The tab of troublesome columns."""

from typing import Any

import pandas as pd
import streamlit as st

from knnviz.analysis.inspection import columns
from knnviz.data.changes import DropColumn, MarkMissing, MergeCase
from knnviz.figures.findings import column_figure
from knnviz.text import cell_text, exact_text
from knnviz.ui import state
from knnviz.ui.pages.inspect import rows
from knnviz.ui.widgets import words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace.inspection import Inspection

_RULE = (
    "A column is listed when it gives the target away, holds a missing-value code or an impossible negative, "
    "dominates an unscaled distance, spells one value in two ways, or never varies."
)


def render(inspection: Inspection) -> None:
    found, data = inspection.report.columns, inspection.scene.data
    found = found[found["finding"] != columns.MISSING]
    if found.empty:
        words.lead("No column is troublesome.")
        return words.small(_RULE)
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        words.small(_RULE)
        finding = pick(inspection, "columns", found, pd.DataFrame({"Finding": found["detail"]}))
        with st.container(horizontal=True, gap="xsmall"):
            _actions(inspection, finding, found)
    table = data.table.loc[inspection.report.row_labels]
    target = table[data.target] if finding["finding"] == columns.LEAK else None
    with right:
        chart(
            column_figure(table[finding.name], target), "column", "The selected column's values", height=320
        )


def pick(
    inspection: Inspection, name: str, found: pd.DataFrame, shown: pd.DataFrame, **config: Any
) -> pd.Series:
    """Lists `shown`, and returns the selected line of `found`."""
    picked = st.dataframe(
        shown.rename_axis("Column").reset_index(),
        hide_index=True,
        key=rows.widget_key(inspection, name),
        on_select="rerun",
        selection_mode="single-row-required",
        column_config=config,
        alt="Columns to look at",
        **rows.grid_size(len(found), 8),
    )
    return found.iloc[next(iter(picked.selection.rows), 0)]


def _actions(inspection: Inspection, finding: pd.Series, found: pd.DataFrame) -> None:
    name, kind = finding.name, finding["finding"]
    if name not in inspection.scene.edited.table:  # One number of a vector.
        return
    if kind == columns.MISSING_VALUE_CODE:
        mark_missing_button(name, float(finding["value"]))
        same = [
            other
            for other in found.index[found["value"] == finding["value"]]
            if other in inspection.scene.edited.table
        ]
        if len(same) > 1:
            changes = [MarkMissing(other, (exact_text(float(finding["value"])),)) for other in same]
            help = "Does the same in every column where this value is listed."
            st.button(f"In all {len(same)} columns", on_click=state.make, args=changes, help=help)
    if kind == columns.SPELLINGS:
        help = "Makes one value of those that differ only in case, in every column."
        st.button("Merge the spellings", on_click=state.make, args=[MergeCase()], help=help)
    if kind == columns.DOMINANT:
        help = "Sets Scaling to Standard, in the sidebar."
        st.button("Scale the columns", on_click=state.update, kwargs={"scaling": "standard"}, help=help)
    if inspection.scene.data.roles[name] == "feature":
        drop_button(name)


def drop_button(name: str) -> None:
    help = "Leaves the selected column out on every page."
    st.button("Drop the column", on_click=state.make, args=[DropColumn(name)], help=help)


def mark_missing_button(name: str, value: float) -> None:
    change = MarkMissing(name, (exact_text(value),))
    help = (
        "Empties the column's cells that hold this value. In a feature, a missing value counts as the median."
    )
    st.button(f"Treat {cell_text(value)} as missing", on_click=state.make, args=[change], help=help)
