"""The tabs about labels, outliers and duplicates."""

import pandas as pd
import streamlit as st

from knnviz.analysis.inspection.cleaning import keep_one_of_each
from knnviz.analysis.inspection.graph import NEAREST
from knnviz.analysis.inspection.targets import SUSPECT_MISSES
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error
from knnviz.engine.outliers import OUTLIER_FACTOR
from knnviz.figures.findings import overlap_figure
from knnviz.text import cell_text, percent, rounded
from knnviz.ui import state
from knnviz.ui.pages.inspect import columns as columns_tab
from knnviz.ui.pages.inspect import rows
from knnviz.ui.widgets import words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import scoring
from knnviz.workspace.inspection import Inspection

_NO_TARGET = "This data has no target. Choose one in the sidebar."


def suspect_labels(inspection: Inspection) -> None:
    report = inspection.report
    if not report.target_checked:
        return words.note(_NO_TARGET if report.target is None else report.notes[0])
    found = report.suspect_labels.head(rows.MOST_LISTED)
    if report.overlap is None:
        rule = f"Listed when the value is far from its neighbours': {SUSPECT_MISSES:g} standard deviations or more."
        columns = {
            "Target": found["label"].map(cell_text),
            "Neighbours suggest": found["suggested"].map(rounded),
            "Standard deviations": found["score"].round(1),
        }
    else:
        rule = "Listed when another label fits better, the likeliest to be wrong first."
        if found["overlapping"].any():
            rule += " Where classes overlap, many of these are right."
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
        "Mostly in": found["columns"].map(", ".join),
        "Outlier factor": found["score"].map(rounded),
    }
    if len(extreme := found.dropna(subset="value")):
        usual = extreme["low"].map(cell_text) + " to " + extreme["high"].map(cell_text)
        columns |= {
            "Extreme value": found["value"].map(cell_text),
            "Usual range": usual.reindex(found.index, fill_value=""),
        }
    rule = (
        "Listed when one value is extreme for its column, or the row is far from its neighbours, with a local "
        f"outlier factor over {OUTLIER_FACTOR:g}."
    )
    rows.render(inspection, "outliers", pd.DataFrame(columns), rule, "No row is an outlier.", _empty_cell)


def _empty_cell(inspection: Inspection, chosen: tuple[int, ...]) -> None:
    found = inspection.report.outliers.dropna(subset="value")
    if len(chosen) == 1 and chosen[0] in found.index:
        (name,), value = found.loc[chosen[0], ["columns", "value"]]
        if name in inspection.scene.edited.table:
            columns_tab.mark_missing_button(name, float(value))


def duplicates(inspection: Inspection) -> None:
    found = inspection.report.duplicates.head(rows.MOST_LISTED)
    kinds = (found["kind"] + " duplicate").mask(found["by_chance"], "equal, perhaps by chance")
    columns = {"Group": found["group"] + 1, "Finding": kinds, "Rows in group": found["size"]}
    if "conflict" in found:
        columns["Target"] = found["label"].map(cell_text)
        columns["Conflict"] = found["conflict"].map({True: "yes", False: ""})
    rule = "Duplicates are rows that are equal, or nearly so, where chance would not make them."
    above = st.container()  # Filled last, so that the list need not wait for two error curves.
    rows.render(inspection, "duplicates", pd.DataFrame(columns), rule, "No rows are duplicates.", _keep_one)
    if not found["by_chance"].all() and inspection.report.target_checked:
        with above:
            words.note(_flattery(inspection))


def _keep_one(inspection: Inspection, chosen: tuple[int, ...]) -> None:
    change = keep_one_of_each(inspection.report)
    help = "Excludes all but one row of each group. Groups that conflict, or may be chance, are left to you."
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
