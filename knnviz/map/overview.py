"""What the browser needs to draw a map's points."""

from typing import Any

import numpy as np

from knnviz.analysis.default_view import first_query
from knnviz.analysis.regions import unit_ball
from knnviz.engine.search.index import distinct_rows
from knnviz.figures import theme
from knnviz.map.model import CurvePanel, EmptyMapModel, MapModel
from knnviz.map.neighbor_detail import table_columns
from knnviz.map.styles import row_styles, value_range
from knnviz.text import counted, rounded

# Small values of k have the most ragged regions, so they get a finer grid of their own.
_FINE_K = 25
_MOST_NUMBERED = 15


def overview(map_model: MapModel) -> dict[str, Any]:
    projection, graph, positions = map_model.projection, map_model.graph, map_model.positions
    styles, numbers = row_styles(map_model)
    row_numbers = map_model.features.rows  # Ascending, and sent only if some are left out.
    titles = [
        projection.titles[0],
        str(map_model.data.target) if map_model.plots_target else projection.titles[1],
    ]
    start, regression = first_query(positions, map_model.target), map_model.data.task == "regression"
    return empty_overview(EmptyMapModel(titles)) | {
        "units": projection.units.tolist(),
        "bounds": [positions.min(axis=0).tolist(), positions.max(axis=0).tolist()],
        "oneColumn": len(projection.columns) == 1,
        "plotsTarget": map_model.plots_target,
        "hasRegions": projection.shows_all_features and map_model.target is not None,
        "shape": _shape(map_model) if projection.shows_all_features else None,
        "canQuery": bool(map_model.features.numbers.shape[1]),
        # Where the picture leaves columns out, a real row makes a better start than a made-up query.
        "start": start if projection.shows_all_features else None,
        "startRow": int(np.hypot(*((positions - start) / projection.units).T).argmin()),
        "numbered": len(positions) <= _MOST_NUMBERED and not map_model.data.identifier,
        "rowNumbers": None if row_numbers[-1] == len(row_numbers) - 1 else row_numbers.astype(np.int32),
        "styles": styles,
        "scale": [map_model.data.target, *map(rounded, value_range(map_model))] if regression else None,
        "target": map_model.data.target,
        "title": map_model.title,
        "columns": table_columns(map_model),
        "maxK": map_model.max_k,
        "gridKs": sorted({min(_FINE_K, map_model.max_k), map_model.max_k}),
        "graph": {"token": graph.token, "k": graph.k, "pageSize": graph.page_size, "pages": graph.page_count},
        "curve": vars(map_model.curve),
        "notes": _notes(map_model),
        "positions": positions,
        "style": numbers,
        "drawn": graph.drawn.astype(np.int32),
    }


def empty_overview(map_model: EmptyMapModel) -> dict[str, Any]:
    axis = {"gridcolor": theme.GRID, "zeroline": False, "ticklabelstandoff": 4}
    nothing: dict[str, Any] = {
        name: [] for name in ("styles", "columns", "notes", "positions", "style", "drawn")
    }
    return nothing | {
        "axes": [theme.titled(title, **axis) for title in map_model.titles],
        "units": [1, 1],
        "target": None,
        "maxK": 1,
        "graph": {"pages": 0},
        "curve": vars(CurvePanel(problem="")),
    }


def _shape(map_model: MapModel) -> dict[str, Any] | None:
    if map_model.model.preprocessor.distance.metric == "cosine":
        return (
            {"apex": map_model.model.preprocessor.scaler.centre[list(map_model.projection.columns)].tolist()}
            if len(map_model.projection.columns) == 2
            else None
        )
    ball = unit_ball(map_model.projection, map_model.positions)
    return None if ball is None else {"ball": ball.tolist()}


def _notes(map_model: MapModel) -> list[str]:
    notes, rows, drawn = [], len(map_model.features), len(map_model.graph.drawn)
    if not map_model.projection.shows_all_features:
        columns = counted(len(map_model.features.schema.names), "column")
        notes.append(f"Distance uses {columns}, so near on screen need not be near.")
    if drawn < rows:
        notes.append(f"A sample of {drawn:,} of the {rows:,} rows is drawn; neighbours come from all.")
    places = len(distinct_rows(map_model.positions[map_model.graph.drawn])[0])
    if places < 0.7 * drawn:
        notes.append(f"Markers hide one another: {drawn:,} rows stand on {counted(places, 'spot')}.")
    if gaps := int(np.isnan(map_model.features.numbers[:, map_model.projection.columns]).any(axis=1).sum()):
        notes.append(f"Gaps put {counted(gaps, 'row')} at a column's median.")
    if map_model.plots_target and map_model.data.y.hasnans:  # type: ignore[union-attr]
        notes.append("Rows with no target are drawn at its mean.")
    if map_model.curve.note:
        notes.append(map_model.curve.note)
    return notes
