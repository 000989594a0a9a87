"""Pasting cells, saying how a file is written, and closing it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from knnviz.data.io.records import Reading, ReadOptions
from knnviz.data.sources import File, TableFile
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene
from knnviz.workspace.session import is_named

_OPTIONS: dict[str, tuple[str, dict[Any, str], str]] = {
    "separator": (
        "Separator",
        {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Blanks"},
        "What stands between the cells of a row.",
    ),
    "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}, "Whether one and a half is 1.5 or 1,5."),
    "header": (
        "Header",
        {True: "Names in the first row", False: "No names"},
        "Whether the columns have names.",
    ),
    "encoding": (
        "Encoding",
        {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252", "cp949": "Korean CP949"},
        "Change it if letters look garbled. You can type any other encoding's name, such as cp1251.",
    ),
}


def paste() -> None:
    def read() -> None:
        state.open_file(File("pasted.txt", st.session_state.pasted.encode(errors="replace")))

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
            lambda sheet: state.replace_source(_with_option(source, "sheet", sheet)),
            label_visibility="collapsed",
            width=220,
        )
    with st.popover(
        "How the file is written", help="Set the separator, decimal mark, header or encoding by hand."
    ):
        _controls("open", source, reading.options, state.replace_source)


def retry() -> None:
    if unread := state.session().workspaces.unread:
        with st.container(border=True):
            words.small(f"{unread.name} could not be opened. Saying how it is written may help.")
            with st.container(horizontal=True):
                _controls("retry", unread, ReadOptions(), state.open_file)


def close() -> None:
    session = state.session()
    if session.key and not is_named(session.key):
        with st.popover("Close", help="Remove this data from the server.", key=f"close_{session.key}"):
            words.small(
                "The data and your changes will be gone. To keep them, press Save in the sidebar first."
            )
            st.button("Close it", on_click=session.close, type="primary")


def _controls(key: str, source: TableFile, used: ReadOptions, read: Callable[[TableFile], None]) -> None:
    for option, (label, names, help) in _OPTIONS.items():
        if option in ("separator", "encoding") and used.sheet is not None:
            continue
        value, found = getattr(source.options, option), getattr(used, option)
        guess = (
            "Automatic" if value is not None or found is None else f"Automatic ({names.get(found, found)})"
        )
        labels = {"auto": guess} | names | ({} if value is None or value in names else {value: value})

        def change(new: Any, option: str = option) -> None:
            read(_with_option(source, option, None if new == "auto" else new))

        chosen, typed = "auto" if value is None else value, option == "encoding"
        controls.select(
            label, f"{key}_{option}", help, labels, chosen, change, accept_new_options=typed, width=260
        )


def _with_option(source: TableFile, option: str, value: Any) -> TableFile:
    return replace(source, options=replace(source.options, **{option: value}))
