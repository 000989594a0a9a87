"""A Plotly figure on a page."""

import json
from collections.abc import Callable
from typing import Any

import streamlit as st

from knnviz.figures.theme import Figure
from knnviz.ui.widgets.component import mount


def chart(
    figure: Figure,
    key: str,
    description: str,
    *,
    height: int | str = 360,
    least_width: int = 1,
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
        "description": description,
        "height": f"{height}px" if isinstance(height, int) else height,
        "leastWidth": least_width,
        "events": [event for event in handlers if handlers[event]],
    }
    mount(key, data, **callbacks)
