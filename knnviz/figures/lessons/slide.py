"""Panels in a row, in type that can be read from the back of a room."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go

from knnviz.figures import theme
from knnviz.figures.curves import Trace

TYPE_SIZE = 18
BLUE, ORANGE, GREEN, PINK, RED, PURPLE = (theme.colour(i) for i in (0, 1, 2, 3, 4, 7))
_FRAMED = {
    "showticklabels": False,
    "showgrid": False,
    "showline": True,
    "mirror": True,
    "linecolor": theme.faint(theme.GREY, 0.6),
}
_AXIS = {"gridcolor": theme.GRID, "zeroline": False, "automargin": False, "fixedrange": True, "ticks": ""}


@dataclass(frozen=True)
class Panel:
    title: str  # in Plotly's markup
    traces: list[Trace]
    x: dict[str, Any]
    y: dict[str, Any]
    equal: bool = False
    lift: int = 0  # pixels by which the title is raised
    shapes: list[dict[str, Any]] = field(default_factory=list)


def square(
    title: str, traces: list[Trace], half_width: float, middle: Iterable[float] = (0, 0), below: str = ""
) -> Panel:
    """A panel that shows distance truly, up to `half_width` either side of its middle."""
    x, y = (_FRAMED | {"range": [centre - half_width, centre + half_width]} for centre in middle)
    return Panel(title, traces, x | {"title": {"text": below, "standoff": 8}}, y, equal=True)


def around(title: str, traces: list[Trace], places: np.ndarray, room: float) -> Panel:
    """A square panel that holds the places, with `room` as a share of their extent on each side."""
    half_width = (0.5 + room) * np.ptp(places, axis=0).max() or 1
    return square(title, traces, half_width, (places.max(axis=0) + places.min(axis=0)) / 2)


def figure(
    panels: Sequence[Panel],
    spans: Sequence[tuple[float, float]],
    top: int = 36,
    bottom: int = 30,
    **layout: Any,
) -> go.Figure:
    """Each panel takes its span of the width, from 0 to 1."""
    traces, titles, shapes, axes = [], [], [], {}
    for i, (panel, span) in enumerate(zip(panels, spans, strict=True)):
        x, y = (f"{letter}{i + 1 if i else ''}" for letter in "xy")
        equal = {"scaleanchor": x, "constraintoward": "top"} if panel.equal else {}
        shared = _AXIS | {"constrain": "domain", "ticklabelstandoff": 5}
        axes[f"xaxis{x[1:]}"] = shared | {"domain": span, "anchor": y} | panel.x
        axes[f"yaxis{y[1:]}"] = shared | {"anchor": x} | equal | panel.y
        traces += [{"showlegend": False} | trace | {"xaxis": x, "yaxis": y} for trace in panel.traces]
        shapes += [shape | {"xref": x, "yref": y} for shape in panel.shapes]
        titles.append(_title(panel.title, x) | {"yshift": panel.lift})
    base = {"font": {"size": TYPE_SIZE}, "margin": {"l": 2, "r": 2, "t": top, "b": bottom}}
    first = axes.pop("xaxis"), axes.pop("yaxis")
    return theme.figure(traces, *first, annotations=titles, shapes=shapes, **base | axes | layout)


def _title(text: str, axis: str) -> dict[str, Any]:
    place = {"xref": f"{axis} domain", "x": 0.5, "xanchor": "center", "yref": "paper", "y": 1}
    return place | {"text": text, "yanchor": "bottom", "showarrow": False, "font": {"size": 21}}


def legend(x: float, anchor: str = "right", y: float = 1) -> dict[str, Any]:
    return {"x": x, "xanchor": anchor, "y": y, "yanchor": "top", "font": {"size": TYPE_SIZE + 1}}


def log_axis(title: str, ticks: dict[float, str], **axis: Any) -> dict[str, Any]:
    return theme.titled(title, type="log", tickvals=list(ticks), ticktext=list(ticks.values()), **axis)


def coloured(text: str, colour: str) -> str:
    return f'<span style="color:{colour}"><b>{text}</b></span>'


def dots(places: np.ndarray, colour: Any, size: Any = 10, **marker: Any) -> Trace:
    places = np.reshape(places, (-1, 2))
    style = {"mode": "markers", "marker": {"color": colour, "size": size} | marker, "hoverinfo": "skip"}
    return {"type": "scatter", "x": places[:, 0], "y": places[:, 1]} | style


def label(x: float, y: float, text: str, size: int = TYPE_SIZE) -> Trace:
    words = {"mode": "text", "text": [text], "textfont": {"size": size}, "cliponaxis": False}
    return {"type": "scatter", "x": [x], "y": [y], "hoverinfo": "skip"} | words


def star(place: np.ndarray) -> Trace:
    return dots(place, RED, 22, symbol="star")


def class_dots(places: np.ndarray, classes: np.ndarray, size: float, **marker: Any) -> list[Trace]:
    return [
        dots(places[classes == i], theme.colour(i), size, symbol=theme.symbol(i), **marker) for i in (0, 1)
    ]


def path(places: np.ndarray, colour: str, width: float = 3, dash: str = "solid") -> Trace:
    """A line through the places, broken at each row of NaN."""
    x, y = places.astype(np.float32).T
    style = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}, "hoverinfo": "skip"}
    return {"type": "scatter", "x": x, "y": y} | style


def spokes(centre: np.ndarray, ends: np.ndarray, colour: str = theme.GREY, width: float = 2) -> Trace:
    return path(np.stack([np.broadcast_to(centre, ends.shape), ends], axis=1).reshape(-1, 2), colour, width)


def curve(
    x: np.ndarray, y: np.ndarray, name: str, colour: str, dash: str = "solid", width: float = 4
) -> Trace:
    """A line that the legend names, and whose values show on hover."""
    named = {"x": x, "y": y, "name": name, "showlegend": True, "hoverinfo": "y+name"}
    return path(np.c_[x, y], colour, width, dash) | named


def upright(x: float, top: float) -> Trace:
    """Marks the chosen value on a curve's axis."""
    return path(np.array([[x, 0], [x, top]]), theme.faint(theme.GREY, 0.4), 8)
