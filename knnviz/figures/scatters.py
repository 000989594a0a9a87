"""Rows as points."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knnviz.analysis.projection import Projection, default_projection
from knnviz.data.dataset import Dataset, with_distinct_labels
from knnviz.data.row_names import RowNames
from knnviz.engine.features import encode_features
from knnviz.engine.metrics import Distance
from knnviz.engine.neighbors import Neighbors
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target, encode_target
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.text import cell_text


def points(positions: np.ndarray, name: str, rows: np.ndarray | None = None, **marker: Any) -> Trace:
    """A trace of the given rows of `positions`, each named by its row number on hover."""
    rows = np.arange(len(positions)) if rows is None else rows
    return {
        "type": "scatter",
        "mode": "markers",
        "name": theme.literal(name),
        "x": positions[rows, 0],
        "y": positions[rows, 1],
        "customdata": rows,
        "hovertemplate": "Row %{customdata}",
        "marker": {"size": 8 if len(positions) <= 2000 else 4, "color": theme.ACCENT} | marker,
    }


def coloured_points(positions: np.ndarray, target: Target | None, title: str = "") -> list[Trace]:
    if target is None:
        return [points(positions, "Rows")]
    if target.labels is None:
        bar = {"title": {"text": theme.literal(title)}, "thickness": 12}
        scale = {"color": target.values[target.known], "colorscale": theme.SCALE, "colorbar": bar}
        traces = [points(positions, title, target.known, **scale) | {"showlegend": False}]
    else:
        traces = [
            points(
                positions,
                cell_text(label),
                np.flatnonzero(target.classes == i),
                color=theme.colour(i),
                symbol=theme.symbol(i),
            )
            for i, label in enumerate(target.labels)
        ]
    unknown = np.flatnonzero(target.classes < 0)
    return traces + ([points(positions, "No target", unknown, color=theme.GREY)] if len(unknown) else [])


def named(trace: Trace, labels: pd.Index, names: RowNames) -> Trace:
    """A trace of `points` whose rows go by their labels or, on hover, by their identifiers if they have any."""
    chosen = labels[trace["customdata"]]
    is_numbered = chosen.dtype.kind in "iu"
    trace = trace | {"customdata": chosen.to_numpy() if is_numbered else list(map(theme.literal, chosen))}
    if names.identifiers is None:
        return trace
    template = trace["hovertemplate"].replace("Row %{customdata}", "%{hovertext}")
    texts = np.array(list(map(theme.literal, names.of(chosen))), object)  # Plotly checks a list item by item.
    return trace | {"hovertext": texts, "hovertemplate": template}


def segments(starts: np.ndarray, ends: np.ndarray, name: str = "Neighbours") -> Trace:
    path = np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=1).reshape(-1, 2)
    style = {"mode": "lines", "line": {"color": theme.GREY, "width": 1}, "hoverinfo": "skip"}
    return {"type": "scatter", "name": name, "x": path[:, 0], "y": path[:, 1]} | style


def on_plane(traces: list[Trace], projection: Projection, **layout: Any) -> go.Figure:
    """A figure whose axes are equal in the space where distance is measured."""
    equal = {"scaleanchor": "x", "scaleratio": projection.units[0] / projection.units[1]}
    return theme.figure(
        traces, theme.titled(projection.titles[0]), theme.titled(projection.titles[1], **equal), **layout
    )


def dataset_figure(data: Dataset) -> go.Figure:
    data = with_distinct_labels(data)
    features = encode_features(data.X)
    target = encode_target(data.y, data.task, len(features)) if data.task else None
    scaling = "standard" if len(features.schema.names) > 2 else None
    projection = default_projection(Preprocessor(features, Distance(scaling=scaling)), features)
    positions = projection.positions(features)
    plots_target = len(projection.columns) == 1 and target is not None and target.is_regression
    if plots_target and target:
        positions[:, 1] = np.where(target.classes < 0, np.nan, target.values)
    traces = [
        named(trace, data.table.index, data.names)
        for trace in coloured_points(positions, target, str(data.target))
    ]
    if plots_target:
        return theme.figure(traces, theme.titled(projection.titles[0]), theme.titled(data.target))
    return on_plane(traces, projection)


def neighbors_figure(near: Neighbors) -> go.Figure:
    projection = default_projection(near.preprocessor, near.training)
    positions = projection.positions(near.training)
    starts = positions if near.queries is None else projection.positions(near.queries)
    links = segments(np.repeat(starts, near.indices.shape[1], axis=0), positions[near.indices.ravel()])
    traces = [links, points(positions, "Rows")]
    if near.queries is not None:
        traces.append(points(starts, "Queries", symbol="star", size=13, color=theme.COLOURS[4]))
    return on_plane(traces, projection)
