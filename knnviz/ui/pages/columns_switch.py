"""The choice of columns to measure on, which Explore and Choose k both offer."""

from knnviz.ui.widgets import controls
from knnviz.workspace.scene import Scene


def columns_switch(scene: Scene) -> None:
    fixed = not scene.plots_features or len(scene.axes) == len(scene.usable)
    controls.segments(
        "Distance uses",
        "columns",
        "The map, the vote and every curve describe the same model, built on these columns.",
        {
            "plotted": "Plotted columns",
            "all": f"All {len(scene.usable):,} columns" if len(scene.usable) > 2 else "All columns",
        },
        value=scene.settings.model.columns if not fixed else "plotted" if scene.plots_features else "all",
        disabled=fixed,
    )
