"""Each column's role, kind and gaps."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from knnviz.data.dataset import Dataset, Role, holds_numbers
from knnviz.ui import sources, state
from knnviz.ui.widgets import controls, words

_NO_TARGET = ("no target",)  # No column can have this name.


def editor(data: Dataset) -> None:
    names, marks = list(data.table), sources.edits().get("missing", {})
    table = pd.DataFrame(
        {
            "Column": names,
            "Role": [data.roles[name] for name in names],
            "Kind": ["number" if holds_numbers(column) else "category" for _, column in data.table.items()],
            "Gaps": data.table.isna().sum().to_numpy(),
            "Also missing": ["; ".join(map(str, marks.get(name, []))) for name in names],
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
    edits = sources.edits()
    for row, changes in changed_rows.items():
        name = data.table.columns[row]
        if role := changes.get("Role"):
            edits = _with_role(edits, data, name, role)
        if kind := changes.get("Kind"):
            edits = _without(edits, *(["task"] if name == data.target else [])) | {
                "kinds": edits.get("kinds", {}) | {name: kind}
            }
        if "Also missing" in changes:
            marks = [mark.strip() for mark in (changes["Also missing"] or "").split(";") if mark.strip()]
            edits = edits | {
                "missing": _without(edits.get("missing", {}), name) | ({name: marks} if marks else {})
            }
    sources.edit(edits)


def _without(edits: dict[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in edits.items() if name not in names}


def _with_role(edits: dict[str, Any], data: Dataset, name: str, role: str) -> dict[str, Any]:
    if role == "target":
        return _with_target(edits, name)
    if name == data.target:
        edits = _with_target(edits, None)
    return edits | {"roles": edits.get("roles", {}) | {name: role}}


def _with_target(edits: dict[str, Any], name: str | None) -> dict[str, Any]:
    return _without(edits, "task") | {"target": name, "roles": _without(edits.get("roles", {}), name or "")}


def goal(data: Dataset) -> None:
    edits = sources.edits()
    left, right = st.columns(2)
    with left:
        targets: dict[object, str] = {_NO_TARGET: "No target"} | {name: name for name in data.table}

        def change(name: Any) -> None:
            sources.edit(_with_target(edits, None if name == _NO_TARGET else name))
            state.update(x=None, y=None, query=None)

        controls.select(
            "Target", "target", "The column to predict.", targets, data.target or _NO_TARGET, change
        )
    if data.task:
        with right:
            tasks = {"classification": "Classification", "regression": "Regression"}
            help = "Classification predicts a class by vote. Regression predicts a number by averaging."
            controls.select(
                "Task", "task", help, tasks, data.task, lambda task: sources.edit(edits | {"task": task})
            )
    if (table := sources.shown_table()) and table.reading.case_variants:
        merging = controls.bound(
            "merge_case", edits.get("merge_case", False), lambda on: sources.edit(edits | {"merge_case": on})
        )
        st.toggle("Merge values that differ only in case", help="Makes AA, Aa and aa one value.", **merging)
