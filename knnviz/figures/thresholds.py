"""The ROC and lift curves of two classes. In each, the last trace marks the threshold in use."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.validation.thresholds import Detection, Ranking
from knnviz.figures import theme
from knnviz.figures.curves import Trace, line

_MOST_POINTS = 400
_SHARES = {"tickformat": ".0%", "hoverformat": ".1%", "range": [-0.02, 1.02], "fixedrange": True}


def roc_figure(ranking: Ranking, now: Detection, k: int) -> go.Figure:
    table = ranking.to_frame()
    some = table.iloc[np.unique(np.linspace(0, len(table) - 1, _MOST_POINTS).astype(int))]
    curve = line(
        np.r_[0, some["false_positive_rate"]],
        np.r_[0, some["recall"]],
        f"ROC at k = {k}, AUC {ranking.auc:.3f}",
        theme.ACCENT,
    )
    curve["hovertemplate"] = "Recall %{y} at a false positive rate of %{x}<extra></extra>"
    traces = [_chance([0, 1]), curve, _marker(roc_point(now))]
    return theme.figure(
        traces,
        theme.titled("False positive rate", **_SHARES),
        theme.titled("Recall", **_SHARES),
        showlegend=True,
    )


def lift_figure(ranking: Ranking, now: Detection, k: int) -> go.Figure:
    fewest = min(max(5 / ranking.counts.sum(), min(0.01, ranking.prevalence)), 0.5)
    shares = np.unique(np.r_[np.geomspace(fewest, 1, 60), np.arange(1, 101) / 100])
    shares = shares[shares >= fewest]
    precisions = ranking.precision_of_top(shares)
    curve = line(shares, precisions / ranking.prevalence, f"Lift at k = {k}", theme.ACCENT)
    curve["customdata"] = precisions.tolist()
    curve["hovertemplate"] = (
        "Top %{x}: %{customdata:.1%} positive, %{y:.1f} times the overall rate<extra></extra>"
    )
    traces = [_chance([1, 1]), curve, _marker(lift_point(now))]
    x, y = (
        theme.titled("Top share of rows", **_SHARES),
        theme.titled("Lift", rangemode="tozero", fixedrange=True),
    )
    return theme.figure(traces, x, y, showlegend=True)


def roc_point(result: Detection) -> Trace:
    return {"x": [result.false_positive_rate], "y": [result.recall]}


def lift_point(result: Detection) -> Trace:
    lift = result.precision * result.rows / result.actual
    return {"x": [result.called / result.rows], "y": [lift if result.called else None]}


def _chance(ends: list[int]) -> Trace:
    return line(np.array([0, 1]), np.array(ends), "Chance", theme.GREY, "dash", 1.5) | {
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _marker(point: Trace) -> Trace:
    marker = {"size": 11, "color": theme.COLOURS[4]}
    return point | {
        "type": "scatter",
        "mode": "markers",
        "name": "Threshold",
        "marker": marker,
        "hoverinfo": "skip",
        "showlegend": False,
    }
