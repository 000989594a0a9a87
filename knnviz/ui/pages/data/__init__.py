"""A first look at the table: what each column holds and is for, the rows, and the changes made."""

from collections.abc import Callable

import streamlit as st

from knnviz.data.changes import RowChange
from knnviz.text import counted
from knnviz.ui import state
from knnviz.ui.guard import guarded
from knnviz.ui.pages.data import columns, filtering, opening
from knnviz.ui.widgets import changes, controls, dataframe, words
from knnviz.workspace.scene import Scene


def render() -> None:
    scene = state.scene()
    data = scene.edited
    rows, width = data.table.shape
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container():
            words.lead(f"{data.name}: {counted(rows, 'row')}, {counted(width, 'column')}")
        filtering.render(scene)
        opening.options(scene)
        opening.paste()
        opening.close()
    counts = {
        "columns": width,
        "rows": rows,
        "notes": len(data.notes),
        "changes": len(scene.workspace.changes),
    }
    name, tab = controls.tabs("data_tab", counts)
    with tab, guarded():
        _TABS[name](scene)


def _rows(scene: Scene) -> None:
    data = scene.edited
    with dataframe.filling_window("rows"):
        dataframe.show_rows(
            data.table, data, height="stretch", row_height=28, alt="The table, with the changes made"
        )


def _notes(scene: Scene) -> None:
    words.bullets(scene.edited.notes or ["Nothing had to be guessed or repaired."])
    if scene.changes(RowChange):
        words.small("These notes are about the table before its rows were changed.")


def _changes(scene: Scene) -> None:
    words.lead(changes.summary(scene) if scene.workspace.changes else "Nothing has been changed.")
    changes.change_list(scene)
    changes.download_cleaned(scene)


_TABS: dict[str, Callable[[Scene], None]] = {
    "columns": columns.render,
    "rows": _rows,
    "notes": _notes,
    "changes": _changes,
}
