"""The table as read, and what each column is for."""

import streamlit as st

from knnviz.errors import counted
from knnviz.ui import sources
from knnviz.ui.pages.data import columns, opening
from knnviz.ui.widgets import dataframe, words


def render() -> None:
    opening.retry()
    data = sources.dataset()
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container():
            words.lead(
                f"{data.name}: {counted(len(data.table), 'row')}, {counted(data.table.shape[1], 'column')}"
            )
        opening.options()
        opening.paste()
    left, right = st.columns([3, 2], gap="medium")
    with left:
        columns.editor(data)
    with right:
        columns.goal(data)
        with st.container(height=215, border=False):
            words.bullets(data.notes or ["Nothing had to be guessed or repaired."])
    dataframe.show(data.table, height=280, row_height=28, alt="The table as read")
