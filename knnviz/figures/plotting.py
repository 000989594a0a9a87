"""One figure for any result."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go

from knnviz.analysis.explanation import Explanation
from knnviz.analysis.inspection import Report
from knnviz.analysis.validation.curve import ErrorCurve
from knnviz.data.dataset import Dataset
from knnviz.engine.neighbors import Neighbors
from knnviz.errors import InputError
from knnviz.figures.bars import explanation_figure
from knnviz.figures.curves import error_figure
from knnviz.figures.findings import report_figure
from knnviz.figures.scatters import dataset_figure, neighbors_figure

_BUILDERS: dict[type, Callable[[Any], go.Figure]] = {
    Dataset: dataset_figure,
    Neighbors: neighbors_figure,
    ErrorCurve: lambda curve: error_figure(curve, curve.train_error),
    Explanation: explanation_figure,
    Report: report_figure,
}


def plot(result: object) -> go.Figure:
    """Draw a result as a Plotly figure.

    Parameters
    ----------
    result : Dataset, Neighbors, ErrorCurve, Explanation or Report
        What `load`, `generate`, `neighbors`, `error_curve`, `explain` or `inspect` returned.

    Returns
    -------
    plotly.graph_objects.Figure
        It is not shown until you call its `show` method, or end a notebook cell with it.

    Raises
    ------
    InputError
        If `result` is of any other type.

    Examples
    --------
    >>> import knnviz as kv
    >>> figure = kv.plot(kv.generate("moons"))
    >>> [trace.name for trace in figure.data]
    ['A', 'B']
    """
    if type(result) not in _BUILDERS:
        known = ", ".join(kind.__name__ for kind in _BUILDERS)
        raise InputError(f"A {type(result).__name__} cannot be plotted. Give one of: {known}.")
    return _BUILDERS[type(result)](result).update_layout(paper_bgcolor="white", plot_bgcolor="white")
