"""The choice of columns to measure on, which Explore and Choose k both offer."""

from knnviz.ui.scene import Scene
from knnviz.ui.widgets import controls


def columns_switch(shown: Scene) -> None:
    fixed = len(shown.axes) in (0, len(shown.usable))
    controls.segments(
        "Distance uses",
        "columns",
        "The map, the vote and every curve describe the same model, built on these columns.",
        {
            "plotted": "Plotted columns",
            "all": f"All {len(shown.usable):,} columns" if len(shown.usable) > 2 else "All columns",
        },
        value=shown.choices.columns if not fixed else "plotted" if shown.axes else "all",
        disabled=fixed,
    )
