"""Saying how a file is written, also after it has been refused."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from knnviz.data.io.options import ReadOptions
from knnviz.data.sources import TableFile
from knnviz.ui.widgets import controls, words
from knnviz.workspace.session import Refusal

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


def refusal_box(
    key: str, refusal: Refusal, outcome: str, read: Callable[[TableFile], None], dismiss: Callable[[], None]
) -> None:
    with st.container(key=key, border=True, gap="xsmall"):
        where = " You can do that just below." if refusal.options else ""
        words.error(f"{refusal.source.name} {outcome}. {refusal.message}{where}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            option_controls(key, refusal.options, refusal.source, ReadOptions(), read)
            st.button("Dismiss", key=f"{key}_dismiss", on_click=dismiss)


def option_controls(
    key: str, options: Iterable[str], source: TableFile, used: ReadOptions, read: Callable[[TableFile], None]
) -> None:
    for option in (option for option in _OPTIONS if option in options):
        label, names, help = _OPTIONS[option]
        value, found = getattr(source.options, option), getattr(used, option)
        guess = (
            "Automatic" if value is not None or found is None else f"Automatic ({names.get(found, found)})"
        )
        labels = {"auto": guess} | names | ({} if value is None or value in names else {value: value})

        def change(new: Any, option: str = option) -> None:
            read(with_option(source, option, None if new == "auto" else new))

        chosen, typed = "auto" if value is None else value, option == "encoding"
        controls.select(
            label, f"{key}_{option}", help, labels, chosen, change, accept_new_options=typed, width=260
        )


def with_option(source: TableFile, option: str, value: Any) -> TableFile:
    return replace(source, options=replace(source.options, **{option: value}))
