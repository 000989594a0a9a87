"""What the browser needs to draw a board's points."""

from typing import Any

import numpy as np

from knnviz.analysis.default_view import first_query
from knnviz.analysis.regions import unit_ball
from knnviz.data.cells import rounded
from knnviz.engine.search.index import distinct_rows
from knnviz.errors import counted
from knnviz.figures import theme
from knnviz.map.model import EmptyMapModel, MapModel
from knnviz.map.neighbor_detail import table_columns
from knnviz.map.styles import row_styles, value_range

# Small values of k have the most ragged regions, so they get a finer grid of their own.
_FINE_K = 25
_MOST_NUMBERED = 15


def overview(board: MapModel) -> dict[str, Any]:
    plane, graph, positions = board.plane, board.graph, board.positions
    styles, numbers = row_styles(board)
    titles = [plane.titles[0], str(board.data.target) if board.plots_target else plane.titles[1]]
    start, regression = first_query(positions, board.target), board.data.task == "regression"
    return empty_overview(EmptyMapModel(titles, board.frame)) | {
        "units": plane.units.tolist(),
        "bounds": [positions.min(axis=0).tolist(), positions.max(axis=0).tolist()],
        "oneColumn": len(plane.columns) == 1,
        "plotsTarget": board.plots_target,
        "hasRegions": plane.shows_all_features and board.target is not None,
        "shape": _shape(board) if plane.shows_all_features else None,
        "canQuery": bool(board.features.numbers.shape[1]),
        # Where the picture leaves columns out, a real row makes a better start than a made-up query.
        "start": start if plane.shows_all_features else None,
        "startRow": int(np.hypot(*((positions - start) / plane.units).T).argmin()),
        "numbered": len(positions) <= _MOST_NUMBERED and not board.data.identifier,
        "styles": styles,
        "scale": [board.data.target, *map(rounded, value_range(board))] if regression else None,
        "target": board.data.target,
        "title": board.title,
        "columns": table_columns(board),
        "maxK": board.max_k,
        "reaches": sorted({min(_FINE_K, board.max_k), board.max_k}),
        "graph": {"token": graph.token, "k": graph.k, "pageSize": graph.page_size, "pages": graph.page_count},
        "curve": board.curve,
        "notes": _notes(board),
        "positions": positions,
        "style": numbers,
        "drawn": graph.drawn.astype(np.int32),
    }


def empty_overview(board: EmptyMapModel) -> dict[str, Any]:
    axis = {"gridcolor": theme.GRID, "zeroline": False, "ticklabelstandoff": 4}
    nothing: dict[str, Any] = {
        name: [] for name in ("styles", "columns", "notes", "positions", "style", "drawn")
    }
    return nothing | {
        "frame": board.frame,
        "axes": [theme.titled(title, **axis) for title in board.titles],
        "units": [1, 1],
        "target": None,
        "maxK": 1,
        "graph": {"pages": 0},
        "curve": {"problem": ""},
    }


def _shape(board: MapModel) -> dict[str, Any] | None:
    if board.model.preprocessor.distance.metric == "cosine":
        return (
            {"apex": board.model.preprocessor.scaler.centre[list(board.plane.columns)].tolist()}
            if len(board.plane.columns) == 2
            else None
        )
    ball = unit_ball(board.plane, board.positions)
    return None if ball is None else {"ball": ball.tolist()}


def _notes(board: MapModel) -> list[str]:
    notes, rows, drawn = [], len(board.features), len(board.graph.drawn)
    if not board.plane.shows_all_features:
        columns = counted(len(board.features.schema.names), "column")
        notes.append(f"Distance uses {columns}, so near on screen need not be near.")
    if drawn < rows:
        notes.append(f"A random {drawn:,} of {rows:,} rows are drawn; neighbours come from all.")
    places = len(distinct_rows(board.positions[board.graph.drawn])[0])
    if places < 0.7 * drawn:
        notes.append(f"Markers hide one another: {drawn:,} rows stand on {counted(places, 'spot')}.")
    if gaps := int(np.isnan(board.features.numbers[:, board.plane.columns]).any(axis=1).sum()):
        notes.append(f"Gaps put {counted(gaps, 'row')} at a column's median.")
    if board.plots_target and board.data.y.hasnans:  # type: ignore[union-attr]
        notes.append("Rows with no target are drawn at its mean.")
    if board.curve.get("note"):
        notes.append(board.curve["note"])
    return notes
