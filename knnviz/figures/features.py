"""Which features matter."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knnviz.analysis.features.selection import Selection
from knnviz.analysis.validation.scores import format_error, score_name
from knnviz.figures import theme
from knnviz.figures.curves import error_axis, line

MOST_BARS = 16


def importance_figure(table: pd.DataFrame, scoring: str, k: int) -> go.Figure:
    """Of many columns, those that help most and those that hurt most."""
    if len(table) > MOST_BARS:
        table = table.iloc[np.r_[: MOST_BARS - 5, -5:0]]
    traces = []
    for name, colour, sign in (("Helps", theme.ACCENT, 1), ("Hurts", theme.COLOURS[4], -1)):
        places = np.flatnonzero((table["importance"] >= 0) == (sign > 0))
        spread = {"array": table["std_error"].iloc[places].tolist(), "color": theme.GREY, "thickness": 1.5}
        traces.append(_bars(table["importance"].iloc[places], places, name, colour) | {"error_x": spread})
    title = theme.titled(f"Rise in {score_name(scoring)} without the feature, at k = {k}", rangemode="tozero")
    return theme.figure(
        traces, error_axis(scoring) | title, _names(table.index), barmode="overlay", showlegend=True
    )


def selection_figure(selection: Selection, k: int) -> go.Figure:
    places = np.arange(len(selection.columns))
    spread = {"array": selection.std_error.tolist(), "color": theme.GREY, "thickness": 1.5}
    steps = line(selection.error, places, "After adding each", theme.ACCENT) | {
        "mode": "lines+markers",
        "error_x": spread,
        "hoverinfo": "x",
    }
    name = f"All features {format_error(selection.error_with_all, selection.scoring)}"
    with_all = line(
        np.full(2, selection.error_with_all),
        np.array([-0.5, len(places) - 0.5]),
        name,
        theme.COLOURS[1],
        "dash",
        1.5,
    )
    x = error_axis(selection.scoring)
    x |= theme.titled(f"{x['title']['text']} at k = {k}", rangemode="normal")
    return theme.figure([steps, with_all | {"hoverinfo": "skip"}], x, _names(selection.columns))


def learned_figure(shares: pd.DataFrame) -> go.Figure:
    shares = shares.head(MOST_BARS)
    places = np.arange(len(shares))
    traces = [
        _bars(shares["weight"], places, "By its own weight", theme.ACCENT),
        _bars(shares["axis"], places, "Through the learned axis", theme.COLOURS[1]),
    ]
    x = theme.titled("Share of the squared distance between rows", tickformat=".0%", hoverformat=".1%")
    return theme.figure(traces, x, _names(shares.index), barmode="stack")


def _bars(values: pd.Series, places: np.ndarray, name: str, colour: str) -> dict[str, Any]:
    bars = {"type": "bar", "orientation": "h", "hoverinfo": "x", "marker": {"color": colour}}
    return bars | {"x": values.tolist(), "y": places.tolist(), "name": name}


def _names(names: Any) -> dict[str, Any]:
    return theme.named_ticks(range(len(names)), names) | {
        "range": [len(names) - 0.4, -0.6],
        "tickfont": {"size": 12},
    }
