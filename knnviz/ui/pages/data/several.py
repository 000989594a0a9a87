"""Changing several columns at once."""

import streamlit as st

from knnviz.data.changes import Change, MergeCase, SetKinds, SetRoles
from knnviz.data.dataset import Dataset
from knnviz.data.io.records import Reading
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene

_ACTIONS = {
    "ignored": "Ignore them",
    "feature": "Use them as features",
    "only": "Use only them as features",
    "category": "Make them categories",
    "number": "Make them numeric",
}


def render(scene: Scene) -> None:
    data = scene.edited
    key = f"several_{hash((state.session().workspace_id, scene.workspace.changes)):x}"  # A change starts it afresh.
    with st.popover("Change several columns", key=key), st.container(width=420):
        chosen = st.multiselect(
            "Columns",
            [name for name in data.table if name != data.target],
            key=f"{key}_columns",
            placeholder="Choose columns, or type part of their names",
        )
        action = st.radio("What to do", list(_ACTIONS), format_func=_ACTIONS.__getitem__, key=f"{key}_action")
        if st.button("Apply", type="primary", key=f"{key}_apply"):
            if chosen:
                state.make(*_changes(data, tuple(chosen), action))
                st.rerun()
            words.error("Choose the columns first.")
        if isinstance(scene.table, Reading) and scene.table.case_variants:
            label, help = (
                "Merge values that differ only in case",
                "Makes AA, Aa and aa one value, in every column.",
            )
            controls.switch(label, "merge_case", help, MergeCase() in scene.workspace.changes, _merge_case)


def _changes(data: Dataset, chosen: tuple[str, ...], action: str) -> list[Change]:
    if action in ("category", "number"):
        return [SetKinds(chosen, "category" if action == "category" else "number")]
    if action == "ignored":
        return [SetRoles(chosen, "ignored")]
    features = data.having("feature")
    added = tuple(name for name in chosen if name not in features)
    others = tuple(name for name in features if name not in chosen and action == "only")
    return [change for change in (SetRoles(added, "feature"), SetRoles(others, "ignored")) if change.columns]


def _merge_case(on: bool) -> None:
    if on:
        state.make(MergeCase())
    else:
        state.edit(lambda workspace: workspace.without_change(MergeCase()))
