"""Two values of k under the Bayes boundary, beside the error at every k."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.lessons.flexibility import AXIS, HALF_WIDTH, Flexibility, Redraws
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide

_SHOWN = HALF_WIDTH - 0.4


def flexibility_figure(fitted: Flexibility, ks: tuple[int, int], redraws: Redraws | None) -> go.Figure:
    panels = [*(_map(fitted, k, redraws) for k in ks), _errors(fitted, ks)]
    spans = [(0, 0.3), (0.31, 0.61), (0.675, 1)]
    return slide.figure(panels, spans, bottom=56, legend=slide.legend(0.695, "left", 0.42))


def _map(fitted: Flexibility, k: int, redraws: Redraws | None) -> slide.Panel:
    if redraws:
        traces = [slide.path(redraws.boundaries(k), theme.faint(slide.GREEN, 0.6), 1.5)]
    else:
        points = slide.class_dots(fitted.points, fitted.classes, 7)
        traces = [_regions(fitted.regions[k - 1]), *points, slide.path(fitted.boundary(k), slide.GREEN)]
    bayes = slide.path(fitted.bayes_boundary, slide.PURPLE, 4.5, "10px,5px")
    title = f"{slide.coloured(f'k = {k}', slide.GREEN)} against {slide.coloured('Bayes', slide.PURPLE)}"
    return slide.square(title, [*traces, bayes], _SHOWN)


def _regions(second: np.ndarray) -> Trace:
    step = AXIS[1] - AXIS[0]
    grid = {"x0": AXIS[0], "dx": step, "y0": AXIS[0], "dy": step, "z": second.astype(np.uint8)}
    scale = [[i, theme.faint(theme.colour(i), 0.16)] for i in (0, 1)]
    paint = {"colorscale": scale, "zmin": 0, "zmax": 1, "showscale": False, "zsmooth": "fast"}
    return {"type": "heatmap", "hoverinfo": "skip"} | grid | paint


def _errors(fitted: Flexibility, ks: tuple[int, int]) -> slide.Panel:
    x, curve = 1 / fitted.curve.k, fitted.curve
    top = 1.08 * max(fitted.true_error.max(), curve.error.max(), curve.train_error.max())
    traces = [
        *(slide.upright(1 / k, top) for k in ks),
        slide.curve(x, fitted.true_error, "True", slide.GREEN),
        slide.curve(x, curve.error, "Cross-validated", slide.RED, width=2.5),
        slide.curve(x, curve.train_error, "Training", theme.GREY, "3px,3px", 3),
        slide.curve(x, np.full(len(x), fitted.bayes_error), "Bayes floor", slide.PURPLE, "10px,5px"),
    ]
    ticks = {1 / k: f"1/{k}" if k > 1 else "1" for k in (100, 30, 10, 3, 1)}
    across = slide.log_axis("1/k (flexibility)", ticks, range=[np.log10(x[-1]) - 0.05, 0.05])
    up = {"range": [0, top], "tickformat": ".0%", "hoverformat": ".1%", "dtick": 0.05}
    return slide.Panel("<b>Error</b>", traces, across, up)
