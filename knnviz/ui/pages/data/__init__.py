"""The table, what each column is for, and the changes made to it."""

import streamlit as st

from knnviz.data.changes import RowChange
from knnviz.text import counted
from knnviz.ui import state
from knnviz.ui.pages.data import columns, filtering, opening
from knnviz.ui.widgets import changes, dataframe, words


def render() -> None:
    scene = state.scene()
    data = scene.edited
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            words.lead(
                f"{data.name}: {counted(len(data.table), 'row')}, {counted(data.table.shape[1], 'column')}"
            )
        filtering.render(scene)
        opening.options(scene)
        opening.paste()
        opening.close()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        columns.editor(scene)
    with right:
        columns.goal(scene)
        with st.container(height=255, border=False, gap="xsmall"):
            changes.change_list(scene)
            if scene.changes(RowChange):
                words.small("The notes below are about the table before its rows were changed.")
            words.bullets(data.notes or ["Nothing had to be guessed or repaired."])
    dataframe.show(data.table, height=250, row_height=28, alt="The table, with the changes made")
    changes.download_cleaned(scene)
