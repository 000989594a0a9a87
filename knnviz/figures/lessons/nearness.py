"""One query's neighbourhood, drawn several ways."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.lessons.nearness import QUERY, Neighborhood
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide

_HALF_WIDTH = 1.08
_MARKS = {
    "Query": (slide.RED, 22, "star"),
    "Neighbour": (slide.BLUE, 14, "circle"),
    "New neighbour": (slide.ORANGE, 17, "diamond"),
    "No longer a neighbour": (slide.PINK, 16, "x"),
    "Other": (theme.GREY, 8, "circle"),
}
_FORMULAS = (
    "√(Δx² + Δy²)",
    "|Δx| + |Δy|",
    "max(|Δx|, |Δy|)",
    "(|Δx|<sup>p</sup> + |Δy|<sup>p</sup>)<sup>1/p</sup>",
)


def metrics_figure(points: np.ndarray, by_metric: dict[str, Neighborhood]) -> go.Figure:
    """Euclidean, Manhattan, Chebyshev and Minkowski, marked where they differ from the first."""
    first, *_ = by_metric.values()
    panels = [
        slide.square(
            f"<b>{name}</b>", [_outline(near), _marks(points, near, first)], _HALF_WIDTH, below=formula
        )
        for (name, near), formula in zip(by_metric.items(), _FORMULAS, strict=True)
    ]
    spans = [(i * 0.253, i * 0.253 + 0.241) for i in range(len(panels))]
    return _with_key(panels, spans)


def units_figure(
    points: np.ndarray, before: Neighborhood, after: Neighborhood, change: str, seen: str
) -> go.Figure:
    panels = [
        slide.square(
            "<b>Both columns in metres</b>", [_outline(before), _marks(points, before, before)], _HALF_WIDTH
        ),
        slide.square(f"<b>{change}</b>", [_outline(after), _marks(points, after, before)], _HALF_WIDTH),
        slide.square(
            f"<b>{seen}</b>",
            [_marks(after.seen, after, before)],
            _HALF_WIDTH * np.abs(after.seen).max(),
        ),
    ]
    return _with_key(panels, [(0, 0.32), (0.34, 0.66), (0.68, 1)])


def _outline(near: Neighborhood) -> Trace:
    closed = slide.path(np.vstack([near.outline, near.outline[:1]]), slide.BLUE, 2.5)
    return closed | {"fill": "toself", "fillcolor": theme.faint(slide.BLUE, 0.14)}


def _marks(points: np.ndarray, near: Neighborhood, before: Neighborhood) -> Trace:
    """All in one trace, which draws much sooner than one for each kind."""
    kinds = np.full(len(points), "Other", dtype=object)
    kinds[near.rows] = "Neighbour"
    kinds[near.gained(before)], kinds[before.gained(near)] = "New neighbour", "No longer a neighbour"
    order = np.argsort(kinds != "Other", kind="stable")  # So that no other point hides a marked one.
    colours, sizes, symbols = zip(*(_MARKS[kind] for kind in [*kinds[order], "Query"]), strict=True)
    return slide.dots(
        np.vstack([points[order], QUERY]), colours, sizes, symbol=symbols, opacity=1, line={"width": 0}
    )


def _with_key(panels: list[slide.Panel], spans: list[tuple[float, float]]) -> go.Figure:
    panels[0].traces.extend(
        slide.dots(np.full(2, np.nan), colour, size, symbol=symbol) | {"name": kind, "showlegend": True}
        for kind, (colour, size, symbol) in _MARKS.items()
        if kind != "Other"
    )
    below = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "itemclick": False}
    return slide.figure(panels, spans, bottom=40, legend=slide.legend(0.5, "center") | below)
