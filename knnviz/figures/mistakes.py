"""Held-out predictions against the truth."""

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.validation.predictions import Predictions
from knnviz.data.row_names import RowNames
from knnviz.figures import theme
from knnviz.figures.curves import Trace, line
from knnviz.text import percent

_MOST_POINTS = 3000
_MOST_LEVEL_LETTERS = 45


def shown_classes(held_out: Predictions) -> np.ndarray:
    """The class in each row and column of the matrix: all, or the largest where there are too many to read."""
    assert held_out.labels is not None and held_out.actual is not None
    sizes = np.bincount(held_out.actual, minlength=len(held_out.labels))
    return np.sort(np.argsort(-sizes, kind="stable")[: theme.MOST_CLASSES])


def confusion_cells(counts: np.ndarray) -> tuple[Trace, list[str]]:
    """The matrix's values, and each class's recall: all that a threshold changes."""
    sizes, whole = counts.sum(axis=1), np.rint(counts).astype(int)
    shares = counts / np.where(sizes > 0, sizes, 1)[:, None]
    texts = [[f"{count:,}" if count or len(counts) <= 10 else "" for count in row] for row in whole.tolist()]
    recalls = [
        percent(share) if size else "none" for share, size in zip(shares.diagonal(), sizes, strict=True)
    ]
    return {"z": shares.tolist(), "text": texts, "customdata": whole.tolist()}, recalls


def confusion_figure(held_out: Predictions, k: int) -> go.Figure:
    """Counts by actual and predicted class, shaded by their share of the row, with each class's recall."""
    assert held_out.labels is not None
    classes = shown_classes(held_out)
    counts, names = held_out.confusion(classes), list(held_out.labels[classes])
    has_others = len(classes) < len(held_out.labels)
    across = [*names, "(any other)"] if has_others else names
    values, recalls = confusion_cells(counts if has_others else counts[:, :-1])
    cells = values | {
        "type": "heatmap",
        "zmin": 0,
        "zmax": 1,
        "texttemplate": "%{text}",
        "textfont": {"size": 16 if len(classes) <= 6 else 11},
        "hovertemplate": "%{customdata} rows, %{z:.0%} of the class<extra></extra>",
        "colorscale": [theme.faint(theme.ACCENT, 0.06), theme.faint(theme.ACCENT, 0.7)],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    ticks = theme.named_ticks(range(len(across)), across)
    if sum(map(len, ticks["ticktext"])) > _MOST_LEVEL_LETTERS:  # Plotly would leave some of them out.
        ticks |= {"tickangle": 30 if len(across) <= 10 else 90, "ticklabeloverflow": "allow"}
    down = theme.named_ticks(range(len(names)), names) | {"range": [len(classes) - 0.5, -0.5]}
    largest = f" (the {theme.MOST_CLASSES} largest classes)" if has_others else ""
    estimated = "" if held_out.stands_for is None else " (estimates)"
    return theme.figure(
        [cells, {"type": "scatter", "yaxis": "y2", "x": [], "y": []}],
        theme.titled(f"Predicted at k = {k}{estimated}{largest}", **ticks),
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
        margin={"l": 56, "r": 16, "t": 4, "b": 44},
    )


def fit_figure(held_out: Predictions, k: int, target: str, numbers: np.ndarray, names: RowNames) -> go.Figure:
    """`numbers` gives the number of the row at each position."""
    assert held_out.actual is not None
    some = slice(None, None, -(-len(held_out.rows) // _MOST_POINTS))
    ends = np.array([held_out.actual.min(), held_out.actual.max()])
    dots = {
        "type": "scatter",
        "mode": "markers",
        "name": "Rows" if some.step == 1 else f"One row in {some.step:,}",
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
        theme.titled(f"Predicted {target} at k = {k}", scaleanchor="x"),
    )
