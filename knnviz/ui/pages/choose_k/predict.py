"""Predictions for a typed-in row, or for a second file."""

import numpy as np
import pandas as pd
import streamlit as st

from knnviz.analysis.explanation import explain_query
from knnviz.analysis.rows import row_values, typical_row
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.analysis.validation.predictions import predict_rows
from knnviz.data.cells import cell_text, percent, rounded
from knnviz.data.loading import ReadOptions
from knnviz.data.matching import read_like
from knnviz.engine.features import encode_features
from knnviz.errors import counted
from knnviz.ui import sources
from knnviz.ui.cache import remember
from knnviz.ui.scene import Scene
from knnviz.ui.widgets import dataframe, words
from knnviz.ui.widgets.progress import waiting


def render(shown: Scene, curve: ErrorCurve, k: int) -> None:
    ways = ["Type in a row", "Upload a file"]
    help = "A file's columns are matched to the model's by name."
    way = st.segmented_control(
        "New rows",
        ways,
        default=ways[0],
        required=True,
        key="new_rows",
        help=help,
        label_visibility="collapsed",
    )
    (_typed_row if way == ways[0] else _second_file)(shown, k)


def _typed_row(shown: Scene, k: int) -> None:
    model, schema = shown.model, shown.features.schema
    start = pd.DataFrame([row_values(typical_row(model.preprocessor, shown.features.take(model.rows)))])
    levels = {
        schema.names[i]: {cell_text(level): level for level in found} for i, found in schema.levels.items()
    }
    for name in levels:
        start[name] = start[name].map(cell_text, na_action="ignore").astype("str")
    config = {name: st.column_config.SelectboxColumn(options=sorted(texts)) for name, texts in levels.items()}
    words.small("The row starts at typical values. Double-click a cell to change it; an empty cell is a gap.")
    row = st.data_editor(
        start,
        column_config=config,
        hide_index=True,
        key=f"new_row_{shown.data.digest}{shown.columns}",
        alt="The new row",
    )
    for name, texts in levels.items():
        row[name] = row[name].astype(object).map(texts)
    why = explain_query(model, encode_features(row, schema), shown.choices.weights, k, shown.data.table.index)
    outcome = rounded(why.prediction) if why.votes is None else cell_text(why.prediction)
    words.lead(
        f"Predicted {shown.data.target} at k = {k}: {outcome}{', on a level vote' if why.level else ''}"
    )
    if why.votes is not None:
        shares = why.votes[why.votes > 0].sort_values(ascending=False, kind="stable")
        words.small(
            "Shares of the vote: "
            + ", ".join(f"{cell_text(label)} {percent(share)}" for label, share in shares.items())
        )
    near = why.neighbors.drop(columns="target")
    dataframe.show(
        dataframe.side_by_side(near, shown.data.table.loc[near.index]),
        row_height=28,
        alt="The new row's neighbours",
    )


def _second_file(shown: Scene, k: int) -> None:
    file = st.file_uploader("A file of rows to predict", help="Any format that the first table could have.")
    if file is None:
        return
    table = sources.shown_table()
    options, missing = (
        table.reading.options if table else ReadOptions(header=True),
        sources.edits().get("missing", {}),
    )

    def predict() -> tuple[pd.DataFrame, list[str]]:
        new = read_like(shown.data.table[list(shown.columns)], file.getvalue(), file.name, options, missing)
        queries = encode_features(new.table, shown.features.schema)
        with waiting("Predicting the new rows"):
            predicted = predict_rows(shown.model, queries, shown.choices.weights, k)
        unseen = int(np.any(queries.codes == 1, axis=1).sum())
        notes = (
            [f"{counted(unseen, 'row')} with a category that the table lacks: it matches no neighbour."]
            if unseen
            else []
        )
        return dataframe.side_by_side(
            predicted.to_evidence(shown.data.row_names), new.table
        ), new.notes + notes

    key = (shown.data.digest, shown.model_key, shown.choices.weights, k, file.file_id)
    result, notes = remember("new rows", key, predict, private=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            words.lead(f"{counted(len(result), 'row')} predicted at k = {k}")
        dataframe.download(
            "Download the predictions",
            "new-rows",
            lambda: result,
            "Each row with its prediction, shares and neighbours, as CSV.",
        )
    words.bullets(notes)
    dataframe.show(result, row_height=28, alt="The new rows with their predictions")
