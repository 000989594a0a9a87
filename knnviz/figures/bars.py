"""An explanation as bars."""

import plotly.graph_objects as go

from knnviz.analysis.explanation import Explanation
from knnviz.figures import theme
from knnviz.text import cell_text, rounded

_MOST_COLUMNS = 10


def explanation_figure(why: Explanation) -> go.Figure:
    """The neighbours' distances on the left, and the columns that supply them on the right."""
    near, columns = why.neighbors, why.columns.head(_MOST_COLUMNS)
    places = list(range(len(near)))
    colours = [theme.ACCENT] * len(near)
    if why.votes is not None:
        colours = [theme.colour(i) for i in why.votes.index.get_indexer(near["target"])]
    bar = {"type": "bar", "orientation": "h", "showlegend": False, "hoverinfo": "x"}
    shared = {"shape": ["/" if vote < 1 - 1e-9 else "" for vote in near["vote"]]}
    traces = [
        bar | {"x": near["distance"], "y": places, "marker": {"color": colours, "pattern": shared}},
        bar
        | {
            "x": columns,
            "y": list(range(len(columns))),
            "xaxis": "x2",
            "yaxis": "y2",
            "marker": {"color": theme.GREY},
        },
    ]
    names = [theme.literal(f"Row {row}: {cell_text(target)}") for row, target in near["target"].items()]
    outcome = rounded(why.prediction) if why.votes is None else theme.literal(cell_text(why.prediction))
    return theme.figure(
        traces,
        theme.titled("Distance", domain=[0, 0.4]),
        {"tickvals": places, "ticktext": names, "autorange": "reversed"},
        xaxis2=theme.titled("Where they differ", domain=[0.65, 1], tickformat=".0%", anchor="y2"),
        yaxis2={
            "tickvals": list(range(len(columns))),
            "ticktext": [theme.literal(name) for name in columns.index],
            "autorange": "reversed",
            "anchor": "x2",
        },
        title={"text": f"Predicted at k = {why.k}: {outcome}{' (a level vote)' if why.level else ''}"},
    )
