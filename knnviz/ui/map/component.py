"""The map and the charts as Streamlit components."""

import json
from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from knnviz.figures import theme
from knnviz.ui import link, sketching, state
from knnviz.ui.choices import RANGES
from knnviz.ui.map.mounting import mount


def kept() -> dict[str, Any]:
    """The choices that the map makes for itself. Always the same dict, so that a later download sees the latest."""
    latest = st.session_state.setdefault("kept", {})
    latest.update({name: getattr(state.choices(), name) for name in state.OF_THE_MAP})
    return latest


@st.fragment
def show(token: str) -> None:
    """Show the board with this token. Telling Python of k or the selection reruns only this."""
    if st.session_state.pop("stroked", False):
        st.rerun()
    pad = sketching.pad(sketch) if (sketch := sketching.shown()) else None
    data = {
        "kind": "map",
        "height": "470px",
        "token": token,
        "revision": state.revision(),
        "kept": kept(),
        "pad": pad,
    }
    mount("map", data, on_kept_change=_follow, on_strokes_change=_stroke)
    link.write()


def _stroke() -> None:
    sketching.apply(st.session_state["map"]["strokes"] or [])
    st.session_state.stroked = True


def _follow() -> None:
    kept = st.session_state["map"]["kept"]
    if kept and kept["revision"] == state.revision():
        query = None if kept["query"] is None else (float(kept["query"][0]), float(kept["query"][1]))
        row = None if kept["row"] is None else int(kept["row"])
        k = min(max(int(kept["k"]), 1), RANGES["k"][1])
        state.follow_map(k=k, row=row, query=query, links=bool(kept["links"]))


def chart(
    figure: go.Figure,
    key: str,
    description: str,
    *,
    height: int | str = 360,
    on_click: Callable[[dict[str, Any]], None] | None = None,
    on_lasso: Callable[[list[Any]], None] | None = None,
) -> None:
    """Show a figure, with downloads named after `key`. `height` is in pixels, or any CSS length.

    `on_click` gets the point's `x`, `y` and `customdata`; `on_lasso` gets the `customdata` of each point inside.
    """
    handlers: dict[str, Any] = {"click": on_click, "lasso": on_lasso}
    callbacks = {
        f"on_{event}_change": lambda event=event: handlers[event](st.session_state[key][event])
        for event in handlers
        if handlers[event]
    }
    data = {
        "kind": "chart",
        "name": key,
        "figure": json.loads(figure.to_json()),
        "config": theme.CONFIG,
        "description": description,
        "height": f"{height}px" if isinstance(height, int) else height,
        "events": [event for event in handlers if handlers[event]],
    }
    mount(key, data, **callbacks)
