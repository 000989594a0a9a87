"""Pasting cells, saying how a file is written, and closing it."""

import streamlit as st

from knnviz.data.io.records import Reading
from knnviz.data.sources import PASTED, File, TableFile
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.ui.widgets.reading import option_controls, with_option
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import is_named


def paste() -> None:
    def read() -> None:
        state.open_file(File(PASTED, st.session_state.pasted.encode(errors="replace")))

    with (
        st.popover("Paste cells", help="Use cells copied from a spreadsheet as the data."),
        st.form("paste", border=False, width=420),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=180)
        st.form_submit_button("Read the cells", on_click=read, type="primary")


def options(scene: Scene) -> None:
    source, reading = scene.workspace.source, scene.table
    if not (isinstance(source, TableFile) and isinstance(reading, Reading)):
        return
    if reading.sheets:
        controls.select(
            "Sheet",
            "sheet",
            "The sheet to read.",
            {sheet: f"Sheet: {sheet}" for sheet in reading.sheets},
            reading.options.sheet,
            lambda sheet: state.replace_source(with_option(source, "sheet", sheet)),
            label_visibility="collapsed",
            width=220,
        )
    with st.popover(
        "How the file is written", help="Set the separator, decimal mark, header or encoding by hand."
    ):
        applying = [name for name, value in vars(reading.options).items() if value is not None] + ["decimal"]
        option_controls("open", applying, source, reading.options, state.replace_source)


def close() -> None:
    session = state.session()
    if session.key and not is_named(session.key):
        with st.popover("Close", help="Remove this data from the server.", key=f"close_{session.key}"):
            words.small("The data and your changes will be gone. To keep them, export the workspace first.")
            st.button("Close it", on_click=session.close, type="primary")
