"""Held-out predictions against the truth."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.validation.predictions import Predictions
from knnviz.data.row_names import RowNames
from knnviz.figures import theme
from knnviz.figures.curves import line

_MOST_POINTS = 3000


def shown_classes(held_out: Predictions) -> np.ndarray:
    """The class in each row and column of the matrix: all, or the largest where there are too many to read."""
    assert held_out.labels is not None and held_out.actual is not None
    sizes = np.bincount(held_out.actual, minlength=len(held_out.labels))
    return np.sort(np.argsort(-sizes, kind="stable")[: theme.MOST_CLASSES])


def confusion_figure(held_out: Predictions) -> go.Figure:
    """Counts by actual and predicted class, shaded by their share of the row, with each class's recall."""
    assert held_out.labels is not None and held_out.actual is not None
    sizes = np.bincount(held_out.actual, minlength=len(held_out.labels))
    classes = shown_classes(held_out)
    counts, sizes = held_out.confusion(classes), sizes[classes]
    names = across = list(held_out.labels[classes])
    if len(classes) < len(held_out.labels):
        counts, across = np.column_stack([counts, sizes - counts.sum(axis=1)]), [*names, "(any other)"]
    shares = counts / np.maximum(sizes, 1)[:, None]
    recalls = [
        f"{share:.0%}" if size else "none" for share, size in zip(shares.diagonal(), sizes, strict=True)
    ]
    cells = {
        "type": "heatmap",
        "z": shares,
        "zmin": 0,
        "zmax": 1,
        "text": np.where((counts > 0) | (len(classes) <= 10), counts.astype(str), "").tolist(),
        "customdata": counts.tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 16 if len(classes) <= 6 else 11},
        "hovertemplate": "%{customdata} rows, %{z:.0%} of the class<extra></extra>",
        "colorscale": [theme.faint(theme.ACCENT, 0.06), theme.faint(theme.ACCENT, 0.7)],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    ticks = theme.named_ticks(range(len(across)), across)
    down = theme.named_ticks(range(len(names)), names) | {"range": [len(classes) - 0.5, -0.5]}
    largest = f" (the {theme.MOST_CLASSES} largest classes)" if len(classes) < len(held_out.labels) else ""
    return theme.figure(
        [cells, {"type": "scatter", "yaxis": "y2", "x": [], "y": []}],
        theme.titled(f"Predicted{largest}", **ticks),
        theme.titled("Actual", **down),
        yaxis2=theme.titled(
            "Recall",
            **down | {"ticktext": recalls},
            overlaying="y",
            side="right",
            zeroline=False,
            automargin=True,
        ),
        showlegend=False,
    )


def fit_figure(held_out: Predictions, target: str, numbers: np.ndarray, names: RowNames) -> go.Figure:
    """`numbers` gives the number of the row at each position."""
    assert held_out.actual is not None
    some = slice(None, None, -(-len(held_out.rows) // _MOST_POINTS))
    ends = np.array([held_out.actual.min(), held_out.actual.max()])
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": "Held-out rows" if some.step == 1 else f"One held-out row in {some.step:,}",
        "x": held_out.actual[some],
        "y": held_out.predicted[some],
        "text": list(map(theme.literal, names.of(numbers[held_out.rows[some]]))),
        "hovertemplate": "%{text}: %{y:,.4~r} for %{x:,.6~r}<extra></extra>",
        "marker": {"color": theme.ACCENT, "opacity": 0.6},
    }
    perfect = line(ends, ends, "Perfect", theme.GREY, "dash", 1.5)
    return theme.figure(
        [perfect, dots],
        theme.titled(f"Actual {target}"),
        theme.titled(f"Predicted {target}", scaleanchor="x"),
    )
