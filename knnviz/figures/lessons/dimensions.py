"""Neighbours, error and distances as noise columns are added."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.lessons.dimensions import NOISE_COLUMNS, Crowding
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide

# All the columns, useful ones included, so that no noise at all has a place on a log axis.
_WIDTHS = np.array(NOISE_COLUMNS) + 2
_ACROSS = slide.log_axis("Noise columns", {count + 2: f"{count:,}" for count in (0, 10, 100, 1000)})
_ACROSS["range"] = [np.log10(_WIDTHS[0]) - 0.1, np.log10(_WIDTHS[-1]) + 0.25]


def dimensions_figure(crowding: Crowding, count: int, k: int) -> go.Figure:
    at = NOISE_COLUMNS.index(count)
    panels = [_neighbors(crowding, at, k), _error(crowding, at, k), _distances(crowding, at)]
    return slide.figure(panels, [(0, 0.3), (0.36, 0.65), (0.71, 1)], bottom=56, legend=slide.legend(1))


def _neighbors(crowding: Crowding, at: int, k: int) -> slide.Panel:
    points, classes, rows = crowding.points, crowding.classes, crowding.neighbors[at, :k]
    traces = [
        *slide.class_dots(points, classes, 7, opacity=0.5),
        slide.spokes(crowding.query, points[rows]),
        *slide.class_dots(points[rows], classes[rows], 13),
        slide.star(crowding.query),
    ]
    return slide.around("<b>Neighbours, in the useful columns</b>", traces, points, 0.03)


def _error(crowding: Crowding, at: int, k: int) -> slide.Panel:
    top = max(0.56, crowding.error.max() + 0.02)
    guessing = slide.path(np.c_[_WIDTHS, np.full(len(_WIDTHS), 0.5)], theme.GREY, 3, "3px,3px")
    label = slide.label(12, 0.525, "Tossing a coin")
    curve, dot = _marked(crowding.error[:, k - 1], at, "Test error", slide.RED)
    traces = [slide.upright(_WIDTHS[at], top), guessing, label, curve | {"showlegend": False}, dot]
    up = {"range": [0, top], "tickformat": ".0%", "hoverformat": ".1%"}
    return slide.Panel(f"<b>Test error at k = {k}</b>", traces, _ACROSS, up)


def _distances(crowding: Crowding, at: int) -> slide.Panel:
    top = 1.08 * crowding.farthest.max()
    traces = [
        slide.upright(_WIDTHS[at], top),
        *_marked(crowding.farthest, at, "Farthest row", slide.PURPLE),
        *_marked(crowding.nearest, at, "Nearest row", slide.GREEN),
    ]
    up = {"range": [0, top], "hoverformat": ".2f", "dtick": 0.5}
    return slide.Panel("<b>Distance ÷ average distance</b>", traces, _ACROSS, up)


def _marked(values: np.ndarray, at: int, name: str, colour: str) -> list[Trace]:
    return [slide.curve(_WIDTHS, values, name, colour), slide.dots(np.c_[_WIDTHS, values][at], colour, 17)]
