"""Pasting cells, and saying how a file is written."""

from dataclasses import replace
from typing import Any

import streamlit as st

from knnviz.data.loading import ReadOptions
from knnviz.ui import sources
from knnviz.ui.widgets import controls, words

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
        sources.open_bytes(st.session_state.pasted.encode(errors="replace"), "pasted.txt")

    with (
        st.popover("Paste cells", help="Use cells copied from a spreadsheet as the data."),
        st.form("paste", border=False, width=420),
    ):
        st.text_area("Cells copied from a spreadsheet", key="pasted", height=180)
        st.form_submit_button("Read the cells", on_click=read, type="primary")


def options() -> None:
    if table := sources.shown_table():
        used = table.reading.options
        if table.reading.sheets:
            sheets = {sheet: f"Sheet: {sheet}" for sheet in table.reading.sheets}

            def change(sheet: str) -> None:
                _reopen(table.raw, table.reading.name, table.options, sheet=sheet)

            controls.select(
                "Sheet",
                "sheet",
                "The sheet to read.",
                sheets,
                used.sheet,
                change,
                label_visibility="collapsed",
                width=220,
            )
        with st.popover(
            "How the file is written", help="Set the separator, decimal mark, header or encoding by hand."
        ):
            _controls("open", table.raw, table.reading.name, table.options, used)


def retry() -> None:
    if unread := sources.unread_file():
        with st.container(border=True):
            words.small(f"{unread[1]} could not be opened. Saying how it is written may help.")
            with st.container(horizontal=True):
                _controls("retry", *unread, ReadOptions())


def _controls(key: str, raw: bytes, name: str, asked: ReadOptions, used: ReadOptions) -> None:
    for option, (label, names, help) in _OPTIONS.items():
        if option in ("separator", "encoding") and used.sheet is not None:
            continue
        value, found = getattr(asked, option), getattr(used, option)
        guess = (
            "Automatic" if value is not None or found is None else f"Automatic ({names.get(found, found)})"
        )
        labels = {"auto": guess} | names | ({} if value is None or value in names else {value: value})

        def change(new: Any, option: str = option) -> None:
            _reopen(raw, name, asked, **{option: None if new == "auto" else new})

        shown, typed = "auto" if value is None else value, option == "encoding"
        controls.select(
            label, f"{key}_{option}", help, labels, shown, change, accept_new_options=typed, width=260
        )


def _reopen(raw: bytes, name: str, asked: ReadOptions, **changes: Any) -> None:
    sources.reopen(raw, name, replace(asked, **changes))
