"""Which held-out or test rows go wrong at the chosen k."""

from typing import Any

import numpy as np
import streamlit as st

from knnviz.analysis.validation.curve import ErrorCurve, describe_sample
from knnviz.analysis.validation.predictions import Predictions
from knnviz.figures.mistakes import confusion_figure, fit_figure, shown_classes
from knnviz.text import cell_text, counted, shortened
from knnviz.ui import navigation, state
from knnviz.ui.pages.choose_k import threshold
from knnviz.ui.widgets import controls, dataframe, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace import exports, scoring
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene

_HEIGHT = "clamp(300px, 100vh - 380px, 45vw)"
_BESIDE_CURVES = 235
_ANY_OTHER = -1
_MOST_LISTED, _LONGEST_NAME = 5000, 20


def render(judgement: Judgement) -> None:
    scene, k = judgement.scene, judgement.k
    curve = _chosen_rows(judgement)
    is_test = curve is not judgement.curve
    predictions = scoring.predictions(scene, curve, k, "test set" if is_test else "")
    ranking = None if is_test else scoring.ranking(scene, curve, k)
    if ranking is not None:
        threshold.controls_for(scene, ranking, predictions, k)
    left, right = st.columns([2, 3] if ranking else 2, gap="medium")
    with left:
        _figure(scene, predictions, k, _BESIDE_CURVES if ranking else _HEIGHT)
    if ranking is not None:
        with right:
            threshold.curves(ranking, predictions, k, _BESIDE_CURVES)
    with st.container() if ranking else right:
        _listing(scene, curve, predictions, k, is_test)


def _chosen_rows(judgement: Judgement) -> ErrorCurve:
    """The curve of the held-out rows or of the test set."""
    scene, k = judgement.scene, judgement.k
    if not len(scene.test_rows):
        return judgement.curve
    tested = scoring.test_curve(scene, judgement.curve)
    wrong = len(scoring.predictions(scene, tested, k, "test set").wrong)
    count = (
        f" ({wrong:,} wrong)"
        if scene.data.task == "classification" and not tested.validation.is_sampled
        else ""
    )
    help = "Held-out rows are the training rows, each predicted from the other folds."
    with st.container(width=340):
        options = {"held_out": "Held-out rows", "test": f"Test set{count}"}
        controls.segments("Rows", "mistakes_in", help, options, label_visibility="collapsed")
    return tested if scene.settings.pages.mistakes_in == "test" else judgement.curve


def _figure(scene: Scene, predictions: Predictions, k: int, height: int | str) -> None:
    if predictions.labels is None:
        figure = fit_figure(predictions, k, str(scene.data.target), scene.features.rows, scene.data.names)
        return chart(figure, "predicted_against_actual", "Predicted against actual", height=height)
    chart(
        confusion_figure(predictions, k),
        "confusion_matrix",
        "Confusion matrix",
        height=height,
        on_click=lambda point: _pick(scene, predictions, point),
    )


def _listing(scene: Scene, curve: ErrorCurve, predictions: Predictions, k: int, is_test: bool) -> None:
    kind, validation = "test" if is_test else "held-out", curve.validation
    rows = f"{'sampled ' * validation.is_sampled}{kind} row"
    if predictions.labels is None:
        listed, title = predictions.worst_first, f"The {rows}s, worst first"
    else:
        listed, title = _in_cell(scene, predictions, rows)
    words.lead(f"{title}, at k = {k}")
    hints = [describe_sample(validation, "test rows")] if is_test and validation.is_sampled else []
    if validation.is_sampled and predictions.labels is not None:
        hints.append(
            "The sample favours rare classes, so this count is no error rate. The matrix is weighted back."
        )
    if is_test and scene.positive is not None:
        hints.append("The threshold is set under Held-out rows, so that the test stays fair.")
    if scene.before_cleaning:
        hints.append(
            "Rows that you excluded are not here, and those that you relabelled count by their new label."
        )
    if predictions.labels is not None:
        hints.append("Click a cell of the matrix to list its rows, and again to list all mistakes.")
    words.small(" ".join(hints))
    _rows(scene, predictions, listed, k, is_test)


def _matrix_id(scene: Scene) -> int:
    """A picked cell means the same for as long as the classes are numbered the same."""
    return hash((state.session().workspace_id, scene.workspace.source, scene.workspace.changes))


def _pick(scene: Scene, predictions: Predictions, point: dict[str, Any]) -> None:
    cell = _matrix_id(scene), *np.append(shown_classes(predictions), _ANY_OTHER)[[point["y"], point["x"]]]
    if st.session_state.pop("cell", None) != cell:
        st.session_state.cell = cell


def _in_cell(scene: Scene, predictions: Predictions, rows: str) -> tuple[np.ndarray, str]:
    matrix, actual, predicted = st.session_state.get("cell", (None, 0, 0))
    if matrix != _matrix_id(scene) or predictions.labels is None:
        wrong = predictions.wrong
        return wrong, f"{len(wrong):,} of {counted(len(predictions.rows), rows)} predicted wrongly"
    was, called = (cell_text(predictions.labels[i]) for i in (actual, predicted))
    matches = predictions.predicted == predicted
    if predicted == _ANY_OTHER:
        matches, called = ~np.isin(predictions.predicted, shown_classes(predictions)), "any other class"
    inside = np.flatnonzero((predictions.actual == actual) & matches)
    return inside, f"{counted(len(inside), rows)} of {was} predicted as {called}"


def _rows(scene: Scene, predictions: Predictions, listed: np.ndarray, k: int, is_test: bool) -> None:
    data, table = scene.edited, exports.predicted_rows(scene, predictions, listed[:_MOST_LISTED])
    if predictions.labels is not None:
        names = dict(zip(predictions.labels, shortened(predictions.labels, _LONGEST_NAME), strict=True))
        table = table.assign(actual=table["actual"].map(names), predicted=table["predicted"].map(names))
    picked = dataframe.show_rows(
        table,
        data,
        total=len(listed),
        on_select="rerun",
        selection_mode="single-cell",
        row_height=28,
        height=min(262, 38 + 28 * len(table)),
        alt="Test rows" if is_test else "Held-out rows",
    )
    # A selection also follows the arrow and Tab keys, so it must not change the page by itself.
    cells = picked.selection.cells or [(0, "")] * (len(table) == 1)
    row = int(table.index[cells[0][0]]) if cells else None
    label = f"Open {'a row' if row is None else words.row_label(data.names, row)} in Explore"
    help = "Click a row above first." if row is None else "See the neighbours that gave this prediction."
    with st.container(horizontal=True):
        if st.button(label, key="open_row", disabled=row is None, help=help):
            _explore(row=row, in_fold=None if is_test else row, same=None, k=k)
        help = "Explore marks them at whichever k you choose."
        if is_test and len(predictions.wrong) and st.button("Show the mistakes on the map", help=help):
            view = {"view": "layout"} if scene.view == "neighborhood" else {}
            _explore(colour=None, mistakes=predictions.labels is None, zoom=None, k=k, **view)


def _explore(**settings: Any) -> None:
    state.update(**settings)
    st.switch_page(navigation.page("explore"))
