"""A tab for each check."""

import pandas as pd
import streamlit as st

from knnviz.analysis.inspection import columns as column_checks
from knnviz.analysis.inspection.cleaning import keep_one_of_each
from knnviz.analysis.inspection.duplicates import NEAR_RATIO
from knnviz.analysis.inspection.graph import NEAREST
from knnviz.analysis.inspection.targets import SUSPECT_CHANCE, SUSPECT_MISSES
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error
from knnviz.data.changes import DropColumn, MarkMissing
from knnviz.engine.outliers import OUTLIER_FACTOR, OUTLIER_NEIGHBORS
from knnviz.figures.findings import column_figure, overlap_figure
from knnviz.text import cell_text, exact_text, percent, rounded
from knnviz.ui import state
from knnviz.ui.pages.inspect import rows
from knnviz.ui.widgets import words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import scoring
from knnviz.workspace.inspection import Inspection

_NO_TARGET = "This data has no target. Choose one on the Data page."


def suspect_labels(inspection: Inspection) -> None:
    report = inspection.report
    if not report.target_checked:
        return words.note(_NO_TARGET if report.target is None else report.notes[0])
    found = report.suspect_labels.head(rows.MOST_LISTED)
    if report.overlap is None:
        rule = f"Listed from {SUSPECT_MISSES:g} typical misses away from what the neighbours suggest."
        columns = {
            "Target": found["label"].map(cell_text),
            "Suggested": found["suggested"].map(rounded),
            "Typical misses": found["score"].round(1),
        }
    else:
        rule = f"Listed when another label fits better, from a {SUSPECT_CHANCE:.0%} chance of being wrong."
        columns = {
            "Label": found["label"].map(cell_text),
            "Suggested": found["suggested"].map(cell_text),
            "Chance wrong": found["score"].clip(upper=0.999).map(percent),
            "Neighbours agreeing": found["agreeing"].map(percent),
        }
    rows.render(inspection, "suspect_labels", pd.DataFrame(columns), rule, "No label is suspect.")


def outliers(inspection: Inspection) -> None:
    found = inspection.report.outliers.head(rows.MOST_LISTED)
    columns = {
        "Outlier factor": found["score"].map(rounded),
        "Mostly in": found["columns"].map(", ".join),
        "Their share": found["share"].map("{:.0%}".format),
    }
    rule = (
        f"Listed from a factor of {OUTLIER_FACTOR:g}. It compares a row's distance from its "
        f"{OUTLIER_NEIGHBORS} neighbours with their own; 1 is ordinary."
    )
    rows.render(inspection, "outliers", pd.DataFrame(columns), rule, "No row is an outlier.")


def duplicates(inspection: Inspection) -> None:
    found = inspection.report.duplicates.head(rows.MOST_LISTED)
    columns = {"Group": found["group"], "Kind": found["kind"], "Rows in group": found["size"]}
    if "conflict" in found:
        columns["Target"] = found["label"].map(cell_text)
        columns["Conflict"] = found["conflict"].map({True: "yes", False: ""})
    rule = (
        f"Near duplicates are within {NEAR_RATIO:.0%} of their neighbourhood's radius, "
        "and closer than chance would put them."
    )
    above = st.container()  # Filled last, so that the list need not wait for two error curves.
    rows.render(inspection, "duplicates", pd.DataFrame(columns), rule, "No rows are duplicates.", _keep_one)
    if len(found) and inspection.report.target_checked:
        with above:
            words.note(_flattery(inspection))


def _keep_one(inspection: Inspection) -> None:
    change = keep_one_of_each(inspection.report)
    help = "Excludes all but one row of each group. Groups whose targets conflict are left to you."
    st.button("Keep one of each", on_click=state.make, args=[change], help=help, disabled=not change.rows)


def _flattery(inspection: Inspection) -> str:
    sample = scoring.sample_size(inspection.scene)
    flattery = inspection.flattery(sample)
    shuffled, grouped = flattery.shuffled, flattery.grouped
    moves = " and ".join(
        f"from {format_error(shuffled.error[at - 1], shuffled.scoring)} to "
        f"{format_error(grouped.error[at - 1], grouped.scoring)} at k = {at}"
        for at in sorted({1, min(len(shuffled.k), len(grouped.k))})
    )
    name = SCORE_NAMES[shuffled.scoring].replace("Error", "error")
    scored = f" Up to {sample:,} rows were scored." if sample else ""
    return (
        "Duplicates can flatter cross-validation, as a held-out row meets its own copy. "
        f"With each group kept in one fold, the {name} goes {moves}.{scored}"
    )


def columns(inspection: Inspection) -> None:
    found = inspection.report.columns
    left, right = st.columns(2, gap="medium")
    with left:
        if len(found):
            finding = _pick_column(inspection, found)
        else:
            words.lead("No column is troublesome.")
        words.small(
            "A column is listed when it never varies; when it supplies over half the distance, and "
            f"{column_checks.DOMINANCE:g} times the average other's share; when it alone removes "
            f"{column_checks.GIVEAWAY:.0%} of the error of guessing; or when a value such as -999 or 0 "
            "recurs far from the rest."
        )
    if len(found):
        table = inspection.scene.data.table.loc[inspection.report.row_labels]
        target = table[inspection.scene.data.target] if finding["finding"] == column_checks.LEAK else None
        with right:
            chart(column_figure(table[finding.name], target), "column", "The selected column's values")


def _pick_column(inspection: Inspection, found: pd.DataFrame) -> pd.Series:
    picked = st.dataframe(
        pd.DataFrame({"Column": found.index, "Finding": found["detail"].to_numpy()}),
        hide_index=True,
        key=rows.widget_key(inspection, "columns"),
        on_select="rerun",
        selection_mode="single-row-required",
        **rows.grid_size(len(found)),
    )
    finding = found.iloc[next(iter(picked.selection.rows), 0)]
    with st.container(horizontal=True):
        help = "Leaves the selected column out on every page."
        st.button("Drop the column", on_click=state.make, args=[DropColumn(finding.name)], help=help)
        if finding["finding"] == column_checks.MISSING_VALUE_CODE:
            change = MarkMissing(finding.name, (exact_text(float(finding["value"])),))
            help = "Empties the cells that hold this value. A gap counts as the column's median."
            st.button("Treat the value as missing", on_click=state.make, args=[change], help=help)
    return finding


def overlap(inspection: Inspection) -> None:
    report = inspection.report
    if report.overlap is None:
        return words.note(_NO_TARGET if report.target is None else "The target has no classes to compare.")
    words.small(
        f"Each line shows the classes of the {NEAREST} nearest neighbours of that class's rows. "
        "Shaded cells are where classes mix."
    )
    chart(
        overlap_figure(report.overlap), "class_overlap", "Class overlap", height="max(320px, 100vh - 330px)"
    )
