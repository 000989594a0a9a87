"""One look for every figure, readable on light and dark pages alike."""

import html
from collections.abc import Iterable
from typing import Any, TypeAlias

import plotly.graph_objects as go
from plotly.colors import sequential

from knnviz.text import shortened

Figure: TypeAlias = go.Figure

# After Okabe and Ito, and Paul Tol: distinct under the common kinds of colour blindness.
COLOURS = (
    "#2b83c6",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#d55e00",
    "#56b4e9",
    "#b5a800",
    "#8a6fdf",
    "#a6611a",
    "#44aa99",
)
SYMBOLS = ("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "x")
SCALE = tuple(sequential.Viridis[1:])
ACCENT = COLOURS[0]
GREY = "#8b929c"
GRID = "rgba(139, 146, 156, 0.22)"
CLEAR = "rgba(0, 0, 0, 0)"

MOST_CLASSES = 30


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def symbol(index: int) -> str:
    return SYMBOLS[index % len(SYMBOLS)]


def faint(hex_colour: str, alpha: float = 0.2) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red}, {green}, {blue}, {alpha})"


def literal(text: object) -> str:
    """Text that Plotly shows as typed, rather than reading it as tags, a template or TeX."""
    return html.escape(str(text), quote=False).replace("%{", "&#37;{").replace("$", "&#36;")


def figure(traces: list[dict[str, Any]], x: dict[str, Any], y: dict[str, Any], **layout: Any) -> go.Figure:
    axis = {"gridcolor": GRID, "zeroline": False, "automargin": True, "ticks": "", "ticklabelstandoff": 3}
    base = {
        "template": "none",
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "margin": {"l": 56, "r": 16, "t": 32, "b": 44},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
    }
    return go.Figure({"data": traces, "layout": base | {"xaxis": axis | x, "yaxis": axis | y} | layout})


def titled(text: object, **axis: Any) -> dict[str, Any]:
    """An axis with a title."""
    return {"title": {"text": literal(text)}} | axis


def named_ticks(places: Iterable[float], names: Iterable[object]) -> dict[str, Any]:
    """A fixed axis of names."""
    texts = list(map(literal, shortened(names, 28)))
    crowded = {"tickfont": {"size": 9}} if len(texts) > 20 else {}
    return {"tickvals": list(places), "ticktext": texts, "showgrid": False, "fixedrange": True} | crowded
