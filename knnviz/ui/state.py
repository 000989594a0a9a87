"""One visitor's choices, shared by all pages."""

from dataclasses import replace
from typing import Any

import streamlit as st

from knnviz.data.generators import GENERATORS
from knnviz.ui.choices import IN_UNLIKE_UNITS, OWN_TABLE, Choices

# What names a column or a row, or suits one table only.
_OF_A_TABLE = (
    "x",
    "y",
    "pca",
    "row",
    "query",
    "links",
    "scheme",
    "by",
    "scoring",
    "max_k",
    "every_row",
    "test",
)
# What the map keeps for itself between reruns.
OF_THE_MAP = ("k", "row", "query", "links")


def choices() -> Choices:
    return st.session_state.setdefault("choices", Choices())


def revision() -> int:
    """Goes up whenever Python changes what the map keeps, so that the map knows to follow."""
    return st.session_state.get("revision", 0)


def update(**changes: Any) -> None:
    if any(name in changes for name in OF_THE_MAP):
        st.session_state.revision = revision() + 1
    follow_map(**changes)


def follow_map(**changes: Any) -> None:
    """Record changes that the map already shows."""
    st.session_state.choices = replace(choices(), **changes)


def start_from(preset: Choices) -> None:
    st.session_state.pop("edits", None)
    update(**vars(preset))


def starting_choices(data: str) -> dict[str, Any]:
    """The choices that change along with the data."""
    whole = data in ("digits", OWN_TABLE)
    return {name: getattr(Choices, name) for name in _OF_A_TABLE} | {
        "data": data,
        "scaling": "standard" if data in IN_UNLIKE_UNITS else "none",
        "columns": "all" if whole else "plotted",
        "pca": data == "digits",
        "noise": GENERATORS[data].noise if data in GENERATORS else Choices.noise,
    }


def switch_data(data: str) -> None:
    st.session_state.pop("edits", None)
    st.session_state.pop("unread", None)
    if choices().n < 30:  # Left over from the ten-point example, and too few to show a shape.
        update(n=Choices.n, labelled=True)
    update(**starting_choices(data))
