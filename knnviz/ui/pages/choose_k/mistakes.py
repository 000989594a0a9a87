"""Which held-out rows go wrong at the chosen k."""

from typing import Any

import numpy as np
import streamlit as st

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.predictions import Predictions
from knnviz.data.export import side_by_side
from knnviz.figures.mistakes import confusion_figure, fit_figure, shown_classes
from knnviz.text import cell_text, counted
from knnviz.ui import navigation, state
from knnviz.ui.widgets import dataframe, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import scoring
from knnviz.workspace.scene import Scene

_HEIGHT = "clamp(320px, 100vh - 330px, 45vw)"
_ANY_OTHER = -1


def render(scene: Scene, curve: ErrorCurve, k: int) -> None:
    held_out = scoring.predictions(scene, curve, k)
    assert held_out.actual is not None
    left, right = st.columns(2, gap="medium")
    if held_out.labels is None:
        with left:
            chart(
                fit_figure(held_out, str(scene.data.target), scene.features.rows, scene.data.names),
                "predicted_against_actual",
                "Predicted against actual",
                height=_HEIGHT,
            )
        listed, title = (
            np.argsort(-np.abs(held_out.predicted - held_out.actual), kind="stable"),
            "The held-out rows, worst first",
        )
    else:
        with left:
            chart(
                confusion_figure(held_out),
                "confusion_matrix",
                "Confusion matrix",
                height=_HEIGHT,
                on_click=lambda point: _pick(scene, held_out, point),
            )
        listed, title = _in_cell(scene, held_out)
    with right:
        words.lead(f"{title}, at k = {k}")
        if scene.before_cleaning:
            words.small(
                "Rows that you excluded are not here, and those that you relabelled count by their new label."
            )
        if held_out.labels is not None:
            words.small("Click a cell of the matrix to list its rows, and again to list all mistakes.")
        _rows(scene, held_out, listed[:5000])


def _matrix_id(scene: Scene) -> int:
    """A picked cell means the same for as long as the classes are numbered the same."""
    return hash((state.session().workspace_id, scene.workspace.source, scene.workspace.changes))


def _pick(scene: Scene, held_out: Predictions, point: dict[str, Any]) -> None:
    cell = _matrix_id(scene), *np.append(shown_classes(held_out), _ANY_OTHER)[[point["y"], point["x"]]]
    if st.session_state.pop("cell", None) != cell:
        st.session_state.cell = cell


def _in_cell(scene: Scene, held_out: Predictions) -> tuple[np.ndarray, str]:
    matrix, actual, predicted = st.session_state.get("cell", (None, 0, 0))
    if matrix != _matrix_id(scene) or held_out.labels is None:
        wrong = np.flatnonzero(held_out.actual != held_out.predicted)
        return wrong, f"{counted(len(wrong), 'row')} of {len(held_out.rows):,} predicted wrongly"
    was, called = (cell_text(held_out.labels[i]) for i in (actual, predicted))
    matches = held_out.predicted == predicted
    if predicted == _ANY_OTHER:
        matches, called = ~np.isin(held_out.predicted, shown_classes(held_out)), "any other class"
    inside = np.flatnonzero((held_out.actual == actual) & matches)
    return inside, f"{counted(len(inside), 'row')} of {was} predicted as {called}"


def _rows(scene: Scene, held_out: Predictions, listed: np.ndarray) -> None:
    data, outcome = scene.edited, held_out.to_frame(every_class=False).iloc[listed][["actual", "predicted"]]
    rows = data.table.iloc[outcome.index].drop(columns=[data.target, *data.vectors])
    table = side_by_side(outcome.set_axis(rows.index), rows)
    picked = dataframe.show_rows(
        table,
        data,
        on_select="rerun",
        selection_mode="single-cell",
        row_height=28,
        height=min(310, 38 + 28 * len(table)),
        alt="Held-out rows",
    )
    # A selection also follows the arrow and Tab keys, so it must not change the page by itself.
    row = int(table.index[cells[0][0]]) if (cells := picked.selection.cells) else None
    label = f"Open {'a row' if row is None else words.row_label(data.names, row)} in Explore"
    help = "Click a row above first."
    if st.button(
        label, key="open_row", disabled=row is None, help=help if row is None else "See its neighbours."
    ):
        state.update(row=row)
        st.switch_page(navigation.page("explore"))
