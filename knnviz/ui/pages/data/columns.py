"""Each column's role, kind and missing values."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from knnviz.data.changes import MergeCase, SetKind, SetRole, SetTarget, SetTask, missing_values
from knnviz.data.dataset import Role
from knnviz.data.interpretation import kind_of
from knnviz.data.io.records import Column, Reading
from knnviz.data.sources import as_reading
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene


def editor(scene: Scene) -> None:
    data, changes = scene.edited, scene.workspace.changes
    names, as_read = list(data.table), {column.name: column for column in as_reading(scene.table).columns}
    table = pd.DataFrame(
        {
            "Column": names,
            "Role": [data.roles[name] for name in names],
            "Kind": [kind_of(column) for _, column in data.table.items()],
            "Missing": data.table.isna().sum().to_numpy(),
            "Counts as missing": ["; ".join(missing_values(changes, as_read[name])) for name in names],
        }
    )
    config = st.column_config
    roles = "Features make the distance, the target is predicted, and the first identifier names the points."
    key = f"columns_{st.session_state.get('column_edits', 0)}"
    st.data_editor(
        table,
        key=key,
        on_change=lambda: _apply([as_read[name] for name in names], st.session_state[key]["edited_rows"]),
        hide_index=True,
        height=300,
        row_height=28,
        disabled=["Column", "Missing"],
        alt="Each column's role, kind and missing values",
        column_config={
            "Column": config.TextColumn(width=min(220, 40 + 7 * max(map(len, data.table)))),
            "Role": config.SelectboxColumn(options=get_args(Role), required=True, help=roles),
            "Kind": config.SelectboxColumn(
                options=["number", "category"],
                required=True,
                help="Numbers differ by an amount. Categories are only the same or not.",
            ),
            "Missing": config.NumberColumn(
                help="How many cells are missing. A number gets the training median; a missing category is its own."
            ),
            "Counts as missing": config.TextColumn(
                help="Add codes, separated by semicolons: -999; 0. Delete a mark such as NA if it is a real value."
            ),
        },
    )
    words.small("Double-click a role or a kind to change it, or to say which values count as missing.")


def _apply(columns: list[Column], changed_rows: dict[int, dict[str, Any]]) -> None:
    # A new key starts the editor afresh from the result, whether or not the change was accepted.
    st.session_state.column_edits = st.session_state.get("column_edits", 0) + 1
    for row, cells in changed_rows.items():
        _apply_to_column(columns[row], cells)


def _apply_to_column(column: Column, cells: dict[str, Any]) -> None:
    name = column.name
    if role := cells.get("Role"):
        state.make(SetTarget(name) if role == "target" else SetRole(name, role))
    if kind := cells.get("Kind"):
        state.make(SetKind(name, kind))
    if "Counts as missing" in cells:
        codes = [code.strip() for code in (cells["Counts as missing"] or "").split(";") if code.strip()]
        state.edit(lambda workspace: workspace.with_missing_values(column, codes))


def goal(scene: Scene) -> None:
    data = scene.edited
    if data.task:
        tasks = {"classification": "Classification", "regression": "Regression"}
        help = "Classification predicts a class by vote. Regression predicts a number by averaging."
        controls.select(
            "Task",
            "task",
            help,
            tasks,
            data.task,
            lambda task: state.make(SetTask(task, data.target)),
            width=240,
        )
    if isinstance(scene.table, Reading) and scene.table.case_variants:
        label, help = "Merge values that differ only in case", "Makes AA, Aa and aa one value."
        controls.switch(label, "merge_case", help, MergeCase() in scene.workspace.changes, _merge_case)


def _merge_case(on: bool) -> None:
    if on:
        state.make(MergeCase())
    else:
        state.edit(lambda workspace: workspace.without_change(MergeCase()))
