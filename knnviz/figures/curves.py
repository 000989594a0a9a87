"""Curves against k."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.validation.curve import DistanceCurve, ErrorCurve
from knnviz.analysis.validation.scores import SCORE_NAMES, format_error
from knnviz.figures import theme

Trace = dict[str, Any]


def line(
    x: np.ndarray, y: np.ndarray, name: str, colour: str, dash: str = "solid", width: float = 2.5
) -> Trace:
    mode = "lines" if len(x) > 1 else "markers"
    style = {"color": colour, "dash": dash, "width": width}
    return {"type": "scatter", "x": x, "y": y, "name": name, "mode": mode, "line": style}


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray) -> Trace:
    outline = line(np.r_[x, x[::-1]], np.r_[high, low[::-1]], "", theme.CLEAR, width=0)
    fill = {"fill": "toself", "fillcolor": theme.faint(theme.ACCENT)}
    return outline | fill | {"showlegend": False, "hoverinfo": "skip"}


def k_axis(last: int, inverse: bool = False) -> dict[str, Any]:
    if inverse:
        return theme.titled("1/k (more flexible to the right)", type="log", dtick="D2")
    margin = max(0.3, last / 60)
    return theme.titled("k", range=[1 - margin, last + margin], **({"dtick": 1} if last <= 12 else {}))


def error_axis(scoring: str) -> dict[str, Any]:
    formats = {"tickformat": ".3~%", "hoverformat": ".1%"} if scoring.endswith("error") else {}
    return theme.titled(SCORE_NAMES[scoring], rangemode="tozero", **formats)


def error_figure(curve: ErrorCurve, train_error: np.ndarray, inverse: bool = False) -> go.Figure:
    """Held-out error in its standard-error band, with the training error and the best k."""
    x, best = 1 / curve.k if inverse else curve.k, slice(curve.best_k - 1, curve.best_k)
    star = {"marker": {"symbol": "star", "size": 13, "color": theme.COLOURS[4]}}
    validation = curve.validation
    held_out = len(validation.folds.pairs) == 1 and not validation.folds.leave_one_out
    traces = [
        band(x, np.maximum(curve.error - curve.std_error, 0), curve.error + curve.std_error),
        line(x, curve.error, "Held out" if held_out else "Cross-validated", theme.ACCENT),
        line(x, train_error[: len(x)], "Training", theme.GREY, "dot", 2),
        line(x[best], curve.error[best], f"Best k = {curve.best_k}", theme.COLOURS[4]) | star,
    ]
    return theme.figure(traces, k_axis(len(x), inverse), error_axis(curve.scoring), hovermode="x")


def choice_figure(
    curve: ErrorCurve, train_error: np.ndarray, k: int, inverse: bool, uncleaned: ErrorCurve | None = None
) -> go.Figure:
    """The error figure with the baseline, the values of k that are as good as the best, and the chosen k."""
    x, good = 1 / curve.k if inverse else curve.k, np.setdiff1d(curve.good_k, curve.best_k) - 1
    dots = {"mode": "markers", "marker": {"size": 6}, "hoverinfo": "skip"}
    figure = error_figure(curve, train_error, inverse)
    figure.add_trace(line(x[good], curve.error[good], "About as good", theme.COLOURS[2]) | dots)
    baseline = (uncleaned or curve).baseline
    name = f"Baseline {format_error(baseline, curve.scoring)}"
    top = (curve.error + curve.std_error).max()
    if uncleaned is not None:
        figure.add_trace(
            line(x[: len(uncleaned.k)], uncleaned.error, "Rows as they came", theme.COLOURS[3], "dashdot", 2)
        )
        top = max(top, uncleaned.error.max())
    if 0 < 2 * top < baseline:  # Making room for it would flatten the curve.
        name += " (above)"
        figure.update_yaxes(range=[0, 1.15 * max(top, train_error.max())])
    figure.add_trace(line(x, np.full(len(x), baseline), name, theme.COLOURS[1], "dash", 1.5))
    chosen = {"type": "line", "x0": x[k - 1], "x1": x[k - 1], "yref": "paper", "y0": 0, "y1": 1}
    return figure.update_layout(
        shapes=[chosen | {"line": {"color": theme.GREY, "width": 2}}], dragmode=False, hoverdistance=-1
    )


def overlay_figure(curves: dict[str, ErrorCurve]) -> go.Figure:
    dashes, first = ("solid", "dash", "dot"), next(iter(curves.values()))
    traces = [
        line(curve.k, curve.error, name, theme.colour(i), dashes[i % 3], 2)
        for i, (name, curve) in enumerate(curves.items())
    ]
    y = error_axis(first.scoring) | {"rangemode": "normal"}
    return theme.figure(traces, k_axis(len(first.k)), y, hovermode="x", showlegend=True)


def distance_figure(curve: DistanceCurve) -> go.Figure:
    median = line(curve.k, curve.median, "Median row, and the middle half", theme.ACCENT)
    y = theme.titled("Distance to the k-th", rangemode="tozero")
    traces = [band(curve.k, curve.low, curve.high), median]
    return theme.figure(traces, k_axis(len(curve.k)), y, showlegend=True)
