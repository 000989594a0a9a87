"""Predictions for a typed-in row, or for a second file."""

from dataclasses import replace

import streamlit as st

from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.sources import TableFile
from knnviz.errors import InputError
from knnviz.map.table import NeighborTable
from knnviz.text import cell_text, counted, percent, rounded
from knnviz.ui import state
from knnviz.ui.widgets import controls, dataframe, reading, uploads, words
from knnviz.ui.widgets.neighbor_table import neighbor_table
from knnviz.workspace import prediction
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import Refusal

_MOST_LISTED = 500


def render(scene: Scene, curve: ErrorCurve, k: int) -> None:
    help = "A file's columns are matched to the model's by name."
    with st.container(width=260):
        controls.segments("New rows", "new_rows", help, label_visibility="collapsed")
    (_typed_row if scene.settings.pages.new_rows == "typed" else _second_file)(scene, k)


def _typed_row(scene: Scene, k: int) -> None:
    if scene.edited.vectors:
        return words.note("A vector is too long to type. Upload a file of new rows with their vectors.")
    words.small(
        "The row starts at typical values. Double-click a cell to change it; an empty cell is missing."
    )
    _row_editor(scene)
    why = prediction.explain_typed_row(scene, k)
    outcome = rounded(why.prediction) if why.votes is None else cell_text(why.prediction)
    words.lead(
        f"Predicted {scene.data.target} at k = {k}: {outcome}{', on a level vote' if why.level else ''}"
    )
    if why.votes is not None:
        shares = why.votes[why.votes > 0].sort_values(ascending=False, kind="stable")
        words.small(
            "Shares of the vote: "
            + ", ".join(f"{cell_text(label)} {percent(share)}" for label, share in shares.items())
        )
    near = why.neighbors.head(_MOST_LISTED)
    neighbor_table(
        "typed_row_neighbors",
        NeighborTable(scene.edited, scene.features, scene.model.preprocessor),
        prediction.typed_query(scene),
        None,
        scene.data.table.index.get_indexer(near.index),
        near["distance"].to_numpy(),
        votes=list(map(percent, near["weight"])),
        name="New row",
    )
    if len(near) < len(why.neighbors):
        words.small(f"The first {len(near):,} of the {len(why.neighbors):,} rows that vote are listed.")


def _row_editor(scene: Scene) -> None:
    key = f"new_row_{hash((state.session().workspace_id, scene.columns)):x}"

    def on_change() -> None:
        cells = st.session_state[key]["edited_rows"].get(0, {})
        state.edit(lambda workspace: workspace.with_typed_cells(cells))

    choices = prediction.categories(scene)
    st.data_editor(
        prediction.typed_row(scene),
        column_config={
            name: st.column_config.SelectboxColumn(options=sorted(choices[name])) for name in choices
        },
        hide_index=True,
        key=key,
        on_change=on_change,
        alt="The new row",
    )


def _second_file(scene: Scene, k: int) -> None:
    def use(source: TableFile | None = None) -> None:
        state.edit(lambda workspace: replace(workspace, new_rows=source))

    help = "Any format that the first table could have."
    uploads.upload_box("A file of rows to predict", "new_rows", lambda file: use(TableFile(file)), help)
    if (file := scene.workspace.new_rows) is None:
        return
    try:
        predicted = prediction.predict_file(scene, file, k)
    except InputError as error:
        return reading.refusal_box("new_rows_refusal", Refusal.of(file, error), "was not predicted", use, use)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            words.lead(f"{file.name}: {counted(len(predicted.table), 'row')} predicted at k = {k}")
        help = "Each row with its prediction, shares and neighbours, as CSV."
        dataframe.download("Download the predictions", "new-rows", lambda: predicted.table, help)
    words.bullets(predicted.notes)
    dataframe.show(predicted.table, row_height=28, alt="The new rows with their predictions")
