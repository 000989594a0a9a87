"""Widgets that each show one choice and write it back."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from knnviz.ui import state
from knnviz.ui.choices import OPTIONS, RANGES

Change = Callable[[Any], None]


def bound(name: str, value: Any, change: Change) -> dict[str, Any]:
    """The keywords that make a widget show `value`, and call `change` with a new one."""
    # On another page the same key is a new widget, which starts from its default unless told.
    pages, page = st.session_state.setdefault("bound_on", {}), st.session_state.get("page")
    if name not in st.session_state or st.session_state[name] != value or pages.get(name) != page:
        st.session_state[name], pages[name] = value, page
    return {"key": name, "on_change": lambda: change(st.session_state[name])}


def _choice(name: str, value: Any = ..., change: Change | None = None) -> dict[str, Any]:
    shown = getattr(state.choices(), name) if value is ... else value
    return bound(f"choose_{name}", shown, change or (lambda new: state.update(**{name: new})))


def select(
    label: str,
    name: str,
    help: str,
    options: Mapping[Any, str] | None = None,
    value: Any = ...,
    change: Change | None = None,
    **more: Any,
) -> None:
    labels = options or OPTIONS[name]
    keywords = _choice(name, value, change) | more
    st.selectbox(label, list(labels), format_func=labels.__getitem__, help=help, **keywords)


def segments(
    label: str, name: str, help: str, options: Mapping[str, str] | None = None, value: Any = ..., **more: Any
) -> None:
    """Labels are read as Markdown here, so none may come from a file."""
    labels = options or OPTIONS[name]
    keywords: dict[str, Any] = {"required": True, "width": "stretch"} | _choice(name, value) | more
    st.segmented_control(label, list(labels), format_func=labels.__getitem__, help=help, **keywords)


def number(
    label: str, name: str, help: str, value: Any = ..., change: Change | None = None, **more: Any
) -> None:
    low, high = RANGES[name]
    st.number_input(label, low, high, help=help, **_choice(name, value, change) | more)


def switch(label: str, name: str, help: str, change: Change | None = None) -> None:
    st.toggle(label, help=help, **_choice(name, change=change))
