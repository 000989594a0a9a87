"""Each column's role, kind and gaps."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from knnviz.data.changes import MergeCase, SetKind, SetRole, SetTarget, SetTask, missing_codes
from knnviz.data.dataset import Dataset, Role
from knnviz.data.interpretation import kind_of
from knnviz.data.io.records import Reading
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene

_NO_TARGET = ("no target",)  # No column can have this name.


def editor(scene: Scene) -> None:
    data, changes = scene.data, scene.workspace.changes
    names = list(data.table)
    table = pd.DataFrame(
        {
            "Column": names,
            "Role": [data.roles[name] for name in names],
            "Kind": [kind_of(column) for _, column in data.table.items()],
            "Gaps": data.table.isna().sum().to_numpy(),
            "Also missing": ["; ".join(missing_codes(changes, name)) for name in names],
        }
    )
    config = st.column_config
    roles = "Features make the distance, the target is predicted, and the first identifier names the points."
    key = f"columns_{st.session_state.get('column_edits', 0)}"
    st.data_editor(
        table,
        key=key,
        on_change=lambda: _apply(data, st.session_state[key]["edited_rows"]),
        hide_index=True,
        height=300,
        row_height=28,
        disabled=["Column", "Gaps"],
        alt="Each column's role, kind and gaps",
        column_config={
            "Column": config.TextColumn(width=min(220, 40 + 7 * max(map(len, data.table)))),
            "Role": config.SelectboxColumn(options=get_args(Role), required=True, help=roles),
            "Kind": config.SelectboxColumn(
                options=["number", "category"],
                required=True,
                help="Numbers differ by an amount. Categories are only the same or not.",
            ),
            "Gaps": config.NumberColumn(
                help="Missing cells. A number gets the training median; a missing category is its own."
            ),
            "Also missing": config.TextColumn(
                help="More values that stand for a gap, separated by semicolons: -999; 0"
            ),
        },
    )
    words.small("Double-click a role or a kind to change it, or type in values that stand for a gap.")


def _apply(data: Dataset, changed_rows: dict[int, dict[str, Any]]) -> None:
    # A new key starts the editor afresh from the result, whether or not the change was accepted.
    st.session_state.column_edits = st.session_state.get("column_edits", 0) + 1
    for row, cells in changed_rows.items():
        _apply_to_column(data.table.columns[row], cells)


def _apply_to_column(name: str, cells: dict[str, Any]) -> None:
    if role := cells.get("Role"):
        state.make(SetTarget(name) if role == "target" else SetRole(name, role))
    if kind := cells.get("Kind"):
        state.make(SetKind(name, kind))
    if "Also missing" in cells:
        codes = [code.strip() for code in (cells["Also missing"] or "").split(";") if code.strip()]
        state.edit(lambda workspace: workspace.with_missing_codes(name, codes))


def goal(scene: Scene) -> None:
    data = scene.data
    left, right = st.columns(2)
    with left:
        targets: dict[object, str] = {_NO_TARGET: "No target"} | {name: name for name in data.table}
        controls.select(
            "Target", "target", "The column to predict.", targets, data.target or _NO_TARGET, _set_target
        )
    if data.task:
        with right:
            tasks = {"classification": "Classification", "regression": "Regression"}
            help = "Classification predicts a class by vote. Regression predicts a number by averaging."
            controls.select(
                "Task", "task", help, tasks, data.task, lambda task: state.make(SetTask(task, data.target))
            )
    if isinstance(scene.table, Reading) and scene.table.case_variants:
        label, help = "Merge values that differ only in case", "Makes AA, Aa and aa one value."
        controls.switch(label, "merge_case", help, MergeCase() in scene.workspace.changes, _merge_case)


def _set_target(name: Any) -> None:
    change = SetTarget(None if name == _NO_TARGET else name)
    state.edit(lambda workspace: workspace.with_change(change).with_settings(x=None, y=None, query=None))


def _merge_case(on: bool) -> None:
    if on:
        state.make(MergeCase())
    else:
        state.edit(lambda workspace: workspace.without_change(MergeCase()))
