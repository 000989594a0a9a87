"""Many fits over the true curve, beside the parts of their error."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.lessons.tradeoff import MOST_K, PLACES, SHOWN, TRUTH, Tradeoff
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide


def tradeoff_figure(parts: Tradeoff, k: int) -> go.Figure:
    panels = [_fits(parts, k), _parts(parts, k)]
    legends: dict[str, Any] = {"legend": slide.legend(0.5), "legend2": slide.legend(0.845, "left")}
    return slide.figure(panels, [(0.025, 0.5), (0.56, 0.84)], bottom=56, **legends)


def _fits(parts: Tradeoff, k: int) -> slide.Panel:
    fits = parts.fits[:, :, k - 1]
    traces = [
        _steps(fits[1:], theme.faint(slide.ORANGE, 0.4), 1.2),
        slide.dots(np.c_[parts.x, parts.y], theme.GREY, 8),
        _steps(fits[:1], slide.ORANGE, 3) | {"name": "Fit to the dots", "showlegend": True},
        slide.curve(PLACES, parts.mean_fit[:, k - 1], "Average fit", slide.BLUE, width=5),
        slide.curve(PLACES, TRUTH, "True curve", slide.GREEN, "10px,5px"),
    ]
    half_height = 1.08 * max(np.abs(parts.y).max(), 1.2)
    title = f"<b>Fits to {SHOWN} samples at k = {k}</b>"
    x = theme.titled("x", range=[-0.01, 1.01], showgrid=False, dtick=0.5)
    return slide.Panel(
        title, traces, x, {"range": [-half_height, half_height], "dtick": 1, "showgrid": False}
    )


def _steps(fits: np.ndarray, colour: str, width: float) -> Trace:
    """All in one trace, which draws much sooner than one each."""
    heights = np.c_[fits, np.full(len(fits), np.nan)].ravel()
    trace = slide.path(np.c_[np.tile(np.r_[PLACES, np.nan], len(fits)), heights], colour, width)
    return trace | {"line": trace["line"] | {"shape": "hvh"}}


def _parts(parts: Tradeoff, k: int) -> slide.Panel:
    ks, top = np.arange(1, MOST_K + 1), 1.08 * max(parts.total.max(), parts.test_error.max())
    measured = slide.dots(np.c_[ks, parts.test_error], slide.RED, 8)
    curves = [
        measured | {"name": "Test error", "showlegend": True, "hoverinfo": "y+name"},
        slide.curve(ks, parts.total, "Sum of all three", slide.PURPLE, width=3),
        slide.curve(ks, parts.squared_bias, "Squared bias", slide.BLUE),
        slide.curve(ks, parts.variance, "Variance", slide.ORANGE),
        slide.curve(ks, np.full(MOST_K, parts.noise), "Noise", theme.GREY, "3px,3px", 3),
    ]
    traces = [slide.upright(k, top), *(trace | {"legend": "legend2"} for trace in curves)]
    x = theme.titled("k", range=[0, MOST_K + 1], tickvals=[1, *range(10, MOST_K + 1, 10)])
    y = {"range": [-top / 80, top], "nticks": 6, "hoverformat": ".3f"}
    return slide.Panel("<b>Mean squared error</b>", traces, x, y)
