"""Figures inside a page of HTML that works offline."""

import plotly.io
from plotly.offline import get_plotlyjs

from knnviz.figures.theme import Figure


def library_html() -> str:
    """Once in a page, before any figure."""
    return f"<script>{get_plotlyjs()}</script>"


def figure_html(figure: Figure, name: str, height: int) -> str:
    """For a light page, as it may be printed."""
    figure.update_layout(font={"family": "system-ui, sans-serif", "size": 13, "color": "#31333f"})
    config = {"displayModeBar": False, "responsive": True}
    return plotly.io.to_html(
        figure, config, include_plotlyjs=False, full_html=False, default_height=f"{height}px", div_id=name
    )
