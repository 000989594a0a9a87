"""Curves against k."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.validation.curve import DistanceCurve, ErrorCurve
from knnviz.analysis.validation.scores import SCORE_NAMES, Estimate, format_error
from knnviz.figures import theme

Trace = dict[str, Any]

_REFERENCES = {"linear": "Linear model", "boosted": "Boosted trees"}
_LEVEL_STYLES = (
    (theme.COLOURS[1], "dash"),
    (theme.COLOURS[7], "longdash"),
    (theme.COLOURS[2], "longdashdot"),
)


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
        return theme.titled(
            "1/k (more flexible to the right)",
            type="log",
            dtick="D2",
            minorloglabels="complete",
            hoverformat=".3~r",
        )
    margin = max(0.3, last / 60)
    return theme.titled("k", range=[1 - margin, last + margin], **({"dtick": 1} if last <= 12 else {}))


def error_axis(scoring: str) -> dict[str, Any]:
    is_share = scoring.endswith("error")
    formats = {"tickformat": ".3~%", "hoverformat": ".3~p"} if is_share else {"hoverformat": ",.4~r"}
    return theme.titled(SCORE_NAMES[scoring], rangemode="tozero", exponentformat="B", **formats)


def error_figure(curve: ErrorCurve, train_error: np.ndarray) -> go.Figure:
    """Held-out error in its standard-error band, with the training error, the best k and the baseline."""
    top = _top([curve.error + curve.std_error, train_error], [curve.baseline])
    figure = _curves(curve, train_error, curve.k, k_axis(len(curve.k)), top)
    is_shown = curve.baseline <= top
    baseline = _level(curve.k, curve.baseline, "Baseline", curve.scoring, top, 0)
    label = {"x": 0.1, "xref": "paper", "xanchor": "left", "y": min(curve.baseline, top), "showarrow": False}
    label |= {"yanchor": "top", "text": baseline["name"], "borderpad": 0}
    return figure.add_trace(baseline | {"showlegend": False, "visible": is_shown}).add_annotation(label)


def choice_figure(
    curve: ErrorCurve,
    train_error: np.ndarray,
    k: int,
    inverse: bool,
    references: Mapping[str, Estimate],
    uncleaned: ErrorCurve | None = None,
) -> go.Figure:
    """The same with the other models, the values of k that are as good as the best, and the chosen k."""
    x, good = 1 / curve.k if inverse else curve.k, np.setdiff1d(curve.good_k, curve.best_k) - 1
    levels = {"Baseline": (uncleaned or curve).baseline}
    levels |= {_REFERENCES[name]: estimate.error for name, estimate in references.items()}
    drawn = [curve.error + curve.std_error, train_error, (uncleaned or curve).error]
    top = _top(drawn, list(levels.values()))
    figure = _curves(curve, train_error, x, k_axis(len(x), inverse), top)
    dots = {"mode": "markers", "marker": {"size": 6}, "hoverinfo": "skip"}
    figure.add_trace(line(x[good], curve.error[good], "About as good", theme.ACCENT) | dots)
    if uncleaned is not None:
        figure.add_trace(
            line(x[: len(uncleaned.k)], uncleaned.error, "Rows as they came", theme.COLOURS[3], "dashdot", 2)
        )
    for i, (name, error) in enumerate(levels.items()):
        figure.add_trace(_level(x, error, name, curve.scoring, top, i))
    chosen = {"type": "line", "x0": x[k - 1], "x1": x[k - 1], "yref": "paper", "y0": 0, "y1": 1}
    return figure.update_layout(
        shapes=[chosen | {"line": {"color": theme.GREY, "width": 2}}], dragmode=False, hoverdistance=-1
    )


def _curves(
    curve: ErrorCurve, train_error: np.ndarray, x: np.ndarray, x_axis: Trace, top: float
) -> go.Figure:
    best = slice(curve.best_k - 1, curve.best_k)
    star = {"marker": {"symbol": "star", "size": 13, "color": theme.COLOURS[4]}, "hoverinfo": "skip"}
    validation = curve.validation
    held_out = len(validation.folds.pairs) == 1 and not validation.folds.leave_one_out
    naming_k = {"customdata": curve.k.tolist(), "hovertemplate": "%{y} at k = %{customdata}"}
    traces = [
        band(x, np.maximum(curve.error - curve.std_error, 0), curve.error + curve.std_error),
        line(x, curve.error, "Held out" if held_out else "Cross-validated", theme.ACCENT) | naming_k,
        line(x, train_error[: len(x)], "Training", theme.GREY, "dot", 2) | naming_k,
        line(x[best], curve.error[best], f"Best k = {curve.best_k}", theme.COLOURS[4]) | star,
    ]
    y_axis = error_axis(curve.scoring) | {"range": [-0.03 * top, top]}
    return theme.figure(traces, x_axis, y_axis, hovermode="x")


def _top(curves: list[np.ndarray], levels: list[float]) -> float:
    """Where the axis ends. It leaves out a level that would flatten the curves."""
    highest = max(float(curve.max()) for curve in curves)
    return 1.08 * max([highest, *(level for level in levels if level <= 2 * highest or not highest)]) or 1.0


def _level(x: np.ndarray, error: float, name: str, scoring: str, top: float, place: int) -> Trace:
    colour, dash = _LEVEL_STYLES[place]
    name = f"{name} {format_error(error, scoring)}{' (above)' if error > top else ''}"
    return line(x, np.full(len(x), error), name, colour, dash, 1.5) | {"hoverinfo": "skip"}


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
