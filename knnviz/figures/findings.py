"""An inspection's findings, and the evidence for them."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from knnviz.analysis.inspection import Report
from knnviz.analysis.projection import Projection, default_projection
from knnviz.analysis.validation.folds import SEED
from knnviz.data.dataset import holds_numbers
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.scatters import coloured_points, named, on_plane, points, segments
from knnviz.text import cell_text

MOST_POINTS, MOST_MARKED = 4000, 500
_MOST_IN_LEGEND, _MOST_BARS, _FEW_VALUES = 10, 60, 12
_MARKS = {
    "suspect_labels": ("Suspects", "circle-open"),
    "outliers": ("Outliers", "square-open"),
    "duplicates": ("Duplicates", "diamond-open"),
}
_MARK = theme.COLOURS[4]
_SHADES = [theme.faint(theme.ACCENT, 0.04), theme.faint(theme.ACCENT, 0.6)]


def report_figure(report: Report) -> go.Figure:
    """Every row on a map, with the flagged ones marked."""
    projection, everything = (
        default_projection(report.preprocessor, report.features),
        np.arange(len(report.features)),
    )
    positions = projection.positions(report.features)
    traces = _dots(report, positions, everything)
    traces += [_marks(positions, kind, rows) for kind in _MARKS if len(rows := report.positions[kind])]
    return on_plane([_renumbered(trace, report) for trace in traces], projection)


def findings_map(
    report: Report, projection: Projection, kind: str, row: int | None, near: np.ndarray
) -> go.Figure:
    """As many rows as draw quickly, one kind of finding marked, and one row joined to its neighbours."""
    positions, marked = projection.positions(report.features), report.positions[kind][:MOST_MARKED]
    some = np.random.default_rng(SEED).permutation(len(positions))[:MOST_POINTS]
    traces = _dots(report, positions, np.unique(np.r_[some, marked, near]))
    traces += [_marks(positions, kind, marked)] if len(marked) else []
    traces = [_renumbered(trace, report) for trace in traces]
    if row is not None:
        links = segments(np.tile(positions[row], (len(near), 1)), positions[near]) | {"showlegend": False}
        outline = {"color": "#222", "width": 1.5}
        star = points(
            positions, "Selected", np.array([row]), symbol="star", size=17, color="white", line=outline
        )
        traces += [links, _renumbered(star, report) | {"showlegend": False}]
    margin = {"l": 48, "r": 8, "t": 32, "b": 72}  # Room below for the download buttons.
    figure = on_plane(traces, projection, showlegend=True, margin=margin, font={"size": 12})
    return figure.update_xaxes(title_standoff=6)


def _dots(report: Report, positions: np.ndarray, rows: np.ndarray) -> list[Trace]:
    target = report.target if report.target and report.target.width <= theme.MOST_CLASSES else None
    traces = coloured_points(positions[rows], target and target.take(rows))
    for trace in traces:
        trace["customdata"] = rows[trace["customdata"]]
        trace["marker"] |= {"size": 6 if len(rows) < 1000 else 4, "opacity": 0.75}
        trace.setdefault("showlegend", len(traces) <= _MOST_IN_LEGEND)
    return traces


def _marks(positions: np.ndarray, kind: str, rows: np.ndarray) -> Trace:
    name, symbol = _MARKS[kind]
    return points(positions, name, rows, symbol=symbol, size=12, color=_MARK, line={"width": 1.5})


def _renumbered(trace: Trace, report: Report) -> Trace:
    trace = named(trace, report.row_labels, report.names)
    return trace | {"customdata": np.asarray(trace["customdata"]).tolist()}  # A click gives it back as it is.


def overlap_figure(overlap: pd.DataFrame) -> go.Figure:
    """Shaded by the cells off the diagonal, which would otherwise be lost beside it."""
    classes = np.sort(np.argsort(np.diag(overlap), kind="stable")[: theme.MOST_CLASSES])
    shares = overlap.to_numpy()[np.ix_(classes, classes)]
    mixing = shares * (1 - np.eye(len(classes)))
    cells = {
        "type": "heatmap",
        "z": mixing,
        "zmin": 0,
        "zmax": max(mixing.max(), 0.1),
        "text": [[f"{share:.0%}" if share >= 0.005 else "" for share in row] for row in shares],
        "texttemplate": "%{text}",
        "hoverinfo": "skip",
    }
    style = {"colorscale": _SHADES, "showscale": False, "xgap": 2, "ygap": 2}
    ticks = theme.named_ticks(range(len(classes)), overlap.index[classes])
    some = f" (the {theme.MOST_CLASSES} most mixed)" if len(classes) < len(overlap) else ""
    x, y = theme.titled("Class of its neighbours", **ticks), theme.titled(f"Class of a row{some}", **ticks)
    return theme.figure([cells | style], x, y | {"autorange": "reversed"})


def column_figure(column: pd.Series, target: pd.Series | None = None) -> go.Figure:
    """How often each value occurs or, given a target, the one against the other."""
    if target is not None:
        some = slice(None, None, -(-len(column) // MOST_POINTS))
        (x, across), (y, up) = _axis(column.iloc[some]), _axis(target.iloc[some])
        x, y = _jittered(x, 0), _jittered(y, 1)
        marker = {"color": theme.ACCENT, "opacity": 0.5, "size": 4}
        return theme.figure(
            [{"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker}], across, up
        )
    x, across = _axis(column)
    bars = pd.Series(x).value_counts().sort_index()
    # A bar for each value would be too thin to see.
    if len(bars) > 1 and np.ptp(bars.index) > _MOST_BARS * np.diff(bars.index).min():
        heights, edges = np.histogram(x[~np.isnan(x)], _MOST_BARS)
        bars = pd.Series(heights, edges[:-1] + np.diff(edges) / 2)
    trace = {"type": "bar", "x": bars.index, "y": bars.to_numpy(), "marker": {"color": theme.ACCENT}}
    return theme.figure([trace], across, theme.titled("Rows"))


def _jittered(values: np.ndarray, seed: int) -> np.ndarray:
    """A few values are spread a little, so that their rows do not stand on one spot."""
    distinct = np.unique(values[~np.isnan(values)])
    if not 1 < len(distinct) <= _FEW_VALUES:
        return values
    return values + np.diff(distinct).min() * np.random.default_rng(seed).uniform(-0.2, 0.2, len(values))


def _axis(column: pd.Series) -> tuple[np.ndarray, dict[str, Any]]:
    if holds_numbers(column):
        ticks = {"tickvals": column.dropna().unique().tolist()} if column.nunique() <= _FEW_VALUES else {}
        return column.to_numpy(float, na_value=np.nan), theme.titled(column.name, **ticks)
    codes, levels = pd.factorize(column, use_na_sentinel=False)
    names = [cell_text(level) or "missing" for level in levels[: theme.MOST_CLASSES]]
    return codes * 1.0, theme.titled(column.name, **theme.named_ticks(range(len(names)), names))
