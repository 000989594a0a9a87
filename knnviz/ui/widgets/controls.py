"""Widgets that each show one setting and write it back."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knnviz.ui import state
from knnviz.workspace.settings import OPTIONS, RANGES

Change = Callable[[Any], None]


def bound(name: str, value: Any, change: Change) -> dict[str, Any]:
    """The keywords that make a widget show `value`, and call `change` with a new one."""
    # A widget that misses the one run that tells it its value starts from its default, and reports that as a
    # change. So it is told on every run, unless the value came from the widget itself, on this page.
    entered, page = st.session_state.setdefault("entered", {}), st.session_state.get("page")
    if name not in st.session_state or st.session_state[name] != value or entered.get(name) != (page, value):
        st.session_state[name] = value
        entered.pop(name, None)

    def on_change() -> None:
        entered[name] = page, st.session_state[name]
        change(st.session_state[name])

    return {"key": name, "on_change": on_change}


def _choice(
    name: str, value: Any, change: Change | None, labels: Mapping[Any, str] | None = None
) -> dict[str, Any]:
    current = state.settings().by_name()[name] if value is ... else value
    change = change or (lambda new: state.update(**{name: new}))
    if labels is None:
        return bound(f"choose_{name}", current, change)
    # The browser answers with a label, and would give back an old one as the value. So new labels get a new key.
    keywords = bound(f"choose_{name}_{hash(tuple(labels.items())):x}", current, change)
    return keywords | {"options": list(labels), "format_func": lambda value: labels.get(value, value)}


def select(
    label: str,
    name: str,
    help: str | None,
    options: Mapping[Any, str] | None = None,
    value: Any = ...,
    change: Change | None = None,
    **more: Any,
) -> None:
    st.selectbox(
        label,
        help=help,
        **_choice(name, value, change, OPTIONS[name] if options is None else options),
        **more,
    )


def segments(
    label: str,
    name: str,
    help: str,
    options: Mapping[str, str] | None = None,
    value: Any = ...,
    change: Change | None = None,
    **more: Any,
) -> None:
    """Labels are read as Markdown here, so none may come from a file."""
    keywords = _choice(name, value, change, options or OPTIONS[name]) | more
    st.segmented_control(label, required=True, width="stretch", help=help, **keywords)


def number(
    label: str, name: str, help: str, value: Any = ..., change: Change | None = None, **more: Any
) -> None:
    low, high = RANGES[name]
    st.number_input(label, low, high, help=help, **_choice(name, value, change), **more)


def switch(label: str, name: str, help: str, value: Any = ..., change: Change | None = None) -> None:
    st.toggle(label, help=help, **_choice(name, value, change))


def pills(label: str, name: str, help: str) -> None:
    """For a setting that holds any number of its options."""
    chosen = list(state.settings().by_name()[name])
    keywords = _choice(name, chosen, lambda new: state.update(**{name: tuple(new)}), OPTIONS[name])
    st.pills(label, selection_mode="multi", help=help, width="content", size="small", **keywords)


def tabs(name: str, counts: Mapping[str, int] | None = None) -> tuple[str, DeltaGenerator]:
    """Tabs whose choice is a setting, some with a count. Returns the name of the open one, and its container."""
    chosen, counts = state.settings().by_name()[name], counts or {}
    labels = {
        value: f"{label} ({counts[value]:,})" if value in counts else label
        for value, label in OPTIONS[name].items()
    }
    names = {label: value for value, label in labels.items()}
    # The browser answers with a label, so new labels get a new key.
    key = f"{name}_{hash(tuple(names)):x}"
    keywords = bound(key, labels[chosen], lambda label: state.update(**{name: names[label]}))
    return chosen, dict(zip(labels, st.tabs(list(names), **keywords), strict=True))[chosen]
