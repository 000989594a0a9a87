"""The tab of missing values, by column and by row."""

import pandas as pd
import streamlit as st

from knnviz.analysis.inspection.columns import MISSING
from knnviz.analysis.inspection.summary import MOSTLY_MISSING
from knnviz.data.changes import Exclude
from knnviz.text import counted
from knnviz.ui import state
from knnviz.ui.pages.inspect import columns, rows
from knnviz.ui.widgets import dataframe, words
from knnviz.workspace.inspection import Inspection


def render(inspection: Inspection) -> None:
    report = inspection.report
    if report.missing.empty:
        return words.lead("No value is missing.")
    words.small(
        "In the distance, a missing number counts as its column's median, and a missing category as a category "
        "of its own. A row without a target is predicted, but does not vote."
    )
    left, right = st.columns(2, gap="medium")
    with left, st.container(gap="xsmall"):
        _by_column(inspection)
    with right, st.container(gap="xsmall"):
        _by_row(inspection)


def _by_column(inspection: Inspection) -> None:
    report, data = inspection.report, inspection.scene.edited
    found = report.columns[(report.columns["finding"] == MISSING) | (report.columns["detail"] == "is empty")]
    found = found.sort_values("score", ascending=False, kind="stable")
    counts = (found["score"] * len(report.features)).round().astype(int)
    shown = pd.DataFrame({"Missing": counts, "Share": 100 * found["score"]})
    name = columns.pick(
        inspection, "missing", found, shown, Share=dataframe.share_column("Share of rows")
    ).name
    if data.roles.get(name) == "feature":
        columns.drop_button(name)


def _by_row(inspection: Inspection) -> None:
    report = inspection.report
    found = report.missing.head(rows.MOST_LISTED)
    st.dataframe(
        pd.DataFrame(
            {"Row": report.names.of(found.index), "Missing": found["count"], "Share": 100 * found["score"]}
        ),
        hide_index=True,
        column_config={"Share": dataframe.share_column("Share of columns")},
        alt="The rows that lack most values",
        **rows.grid_size(len(found), 8),
    )
    if emptiest := tuple(sorted(report.missing.index[report.missing["score"] >= MOSTLY_MISSING].tolist())):
        label = f"Exclude the {counted(len(emptiest), 'row')} with half or more missing"
        st.button(label, on_click=state.make, args=[Exclude(emptiest)], help="Leaves them out on every page.")
    if len(found) < len(report.missing):
        words.small(f"The emptiest {len(found):,} of {len(report.missing):,} incomplete rows are shown.")
