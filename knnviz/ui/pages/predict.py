"""Predictions for a row that is typed in or copied, or for a second file, with the neighbours of each."""

from dataclasses import replace

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knnviz.analysis.explanation import describe_prediction
from knnviz.analysis.finding import find_rows
from knnviz.data.sources import TableFile
from knnviz.engine.features import Features
from knnviz.engine.model import Model
from knnviz.errors import InputError
from knnviz.map.table import NeighborTable
from knnviz.text import cell_text, counted, percent
from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.widgets import controls, dataframe, leaks, reading, target, uploads, words
from knnviz.ui.widgets.neighbor_table import neighbor_table
from knnviz.workspace import exports, prediction
from knnviz.workspace.prediction import TypedRow
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import Refusal

_MOST_LISTED, _MOST_TYPED = 500, 120
_MISSING = ("missing",)  # No category can have this value.


def render() -> None:
    scene = state.scene()
    if target.say_if_lacking(scene):
        return
    leaks.warning(scene)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        help = "A file's columns are matched to the model's by name."
        controls.segments("New rows", "new_rows", help, label_visibility="collapsed")
        (_one_row if scene.settings.pages.new_rows == "typed" else _second_file)(
            scene, right.container(gap="xsmall")
        )


def _about(scene: Scene, model: Model) -> None:
    words.small(f"{prediction.describe_training(scene, model)} {exports.describe_model(scene)}.")


def _prediction(scene: Scene, model: Model, query: Features, name: str) -> None:
    why = prediction.explain(scene, model, query)
    words.lead(describe_prediction(why, str(scene.data.target)))
    words.paragraphs([prediction.describe_vote(scene, model, query, why)])
    if outside := prediction.describe_range(scene, query):
        words.warning(outside)
    _about(scene, model)
    near = why.neighbors.head(_MOST_LISTED)
    neighbor_table(
        "typed_row_neighbors",
        NeighborTable(scene.edited, scene.features, model.preprocessor),
        query,
        None,
        scene.data.table.index.get_indexer(near.index),
        near["distance"].to_numpy(),
        votes=list(map(percent, near["weight"])),
        name=name,
    )
    if len(near) < len(why.neighbors):
        words.small(f"The first {len(near):,} of the {len(why.neighbors):,} rows that vote are listed.")


def _one_row(scene: Scene, answer: DeltaGenerator) -> None:
    row = TypedRow(scene)
    _copy_box(row)
    can_type = len(row.cells) <= _MOST_TYPED and not scene.edited.vectors
    if can_type:
        start = "typical values" if row.copied is None else f"a copy of {_copied_name(row)}"
        if row.copied is not None and scene.data.y is not None:
            start += f", whose {scene.data.target} is {cell_text(scene.data.y.iloc[row.copied]) or 'missing'}"
        words.small(f"The row starts at {start}. Change any value; an empty one is missing.")
        with dataframe.filling_window("typed"), st.container(key="typed_row", horizontal=True, gap="xsmall"):
            for position, name in enumerate(row.cells):
                _cell(row, name, f"cell_{position}")
    else:
        words.note(f"{len(row.cells):,} values are too many to type. Copy a row, or upload a file of rows.")
    with answer, guarded():
        if can_type or row.copied is not None:
            _prediction(scene, row.model, row.query, "New row")
        else:
            _about(scene, row.model)


def _copied_name(row: TypedRow) -> str:
    return row.scene.data.names.in_sentence(row.scene.settings.pages.copied_row)


def _copy_box(row: TypedRow) -> None:
    def copy(text: str) -> None:
        if not text.strip():
            return state.update(copied_row=None, typed_row=())
        data = state.scene().edited
        found = find_rows(data, text)
        if not found.is_certain:
            some = "; ".join(match.name for match in found.first[:5])
            return state.tell(
                f"No row was copied. {found.remark} {f'Name one, such as: {some}.' * bool(some)}", failed=True
            )
        state.update(copied_row=int(data.table.index[found.first[0].position]), typed_row=())

    st.text_input(
        "Copy a row of the table",
        placeholder=f"Such as {row.scene.data.names.in_sentence(row.scene.data.table.index[0])}",
        help="An identifier or a row number. It replaces what is typed below; empty it for typical values.",
        **controls.bound("copied_row", "" if row.copied is None else _copied_name(row), copy),
    )


def _cell(row: TypedRow, name: str, key: str) -> None:
    def store(value: object) -> None:
        state.edit(lambda workspace: workspace.with_typed_cells({name: None if value == _MISSING else value}))

    label, value = words.literal(name), row.cells[name]
    if name in row.categories:
        options: dict[object, str] = {text: text for text in sorted(row.categories[name])} | {
            _MISSING: "(missing)"
        }
        controls.select(label, key, None, options, _MISSING if value is None else value, store, width=180)
    else:
        st.text_input(
            label, width=180, **controls.bound(key, row.text(name), lambda text: store(row.read(name, text)))
        )


def _second_file(scene: Scene, answer: DeltaGenerator) -> None:
    def use(source: TableFile | None = None) -> None:
        state.edit(lambda workspace: replace(workspace, new_rows=source))

    model, help = scene.weighted_model, "Any format that the first table could have."
    uploads.upload_box("A file of rows to predict", "new_rows", lambda file: use(TableFile(file)), help)
    if (file := scene.workspace.new_rows) is None:
        with answer:
            return _about(scene, model)
    try:
        predicted = prediction.predict_file(scene, file)
    except InputError as error:
        return reading.refusal_box("new_rows_refusal", Refusal.of(file, error), "was not predicted", use, use)
    rows, k = counted(len(predicted.table), "row"), prediction.usable_k(scene, model)
    words.paragraphs([f"{file.name}: {rows} predicted at k = {k}. Click one to see its neighbours."])
    words.bullets(predicted.notes)
    picked = dataframe.show(
        predicted.shown,
        on_select="rerun",
        selection_mode="single-cell",
        row_height=28,
        height=min(346, 38 + 28 * len(predicted.table)),
        alt="The new rows with their predictions",
    )
    help = "Each row with its prediction, shares and neighbours, as CSV."
    dataframe.download("Download the predictions", "new-rows", lambda: predicted.table, help)
    position = cells[0][0] if (cells := picked.selection.cells) else 0
    with answer, guarded():
        _prediction(scene, model, predicted.features.take(np.array([position])), f"New row {position}")
