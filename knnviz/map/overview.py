"""What the browser needs to draw a map's points."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.default_view import first_query
from knnviz.analysis.layout import MOST_LAID_OUT
from knnviz.analysis.regions import unit_ball
from knnviz.analysis.validation.folds import SEED
from knnviz.figures import theme
from knnviz.map.colouring import colouring
from knnviz.map.model import CurvePanel, EmptyMapModel, MapModel
from knnviz.map.styles import row_styles, value_range
from knnviz.text import counted, quoted, rounded

# Small values of k have the most ragged regions, so they get a finer grid of their own.
_FINE_K = 25
_MOST_NUMBERED = 15
_FIRST_ROWS, _SAMPLE, _MOST_OFFERED = 8, 1000, 200
_AXIS = {"gridcolor": theme.GRID, "zeroline": False, "ticklabelstandoff": 4}


def overview(map_model: MapModel) -> dict[str, Any]:
    projection = map_model.projection
    graph = map_model.graph
    positions = map_model.positions
    looks = map_model.looks
    styles, numbers = row_styles(map_model)
    row_numbers = map_model.features.rows  # Ascending, and sent only if some are left out.
    regression = map_model.data.task == "regression"
    return {
        "view": looks.view,
        "awaitsLayout": map_model.layout is not None,
        "axes": [_axis(map_model, axis) for axis in (0, 1)],
        "units": map_model.units.tolist(),
        "equalAxes": map_model.has_equal_axes,
        "bounds": [positions.min(axis=0).tolist(), positions.max(axis=0).tolist()],
        "oneColumn": len(projection.columns) == 1,
        "plotsTarget": map_model.plots_target,
        "hasRegions": map_model.has_regions,
        "shape": _shape(map_model) if projection.shows_all_features else None,
        "canQuery": map_model.can_query,
        # Where the picture leaves columns out, a real row makes a better start than a made-up query.
        "start": first_query(map_model.places, map_model.target)
        if projection.shows_all_features and map_model.can_query
        else None,
        "startRow": first_row(map_model),
        "numbered": len(positions) <= _MOST_NUMBERED and not map_model.data.identifier,
        "rowNumbers": None if row_numbers[-1] == len(row_numbers) - 1 else row_numbers.astype(np.int32),
        "styles": styles,
        "scale": [map_model.data.target, *map(rounded, value_range(map_model))] if regression else None,
        "target": map_model.data.target,
        "title": map_model.title,
        "wide": map_model.table.is_downward or bool(map_model.table.prose or map_model.table.pixels),
        "looks": {"colour": looks.colour, "mistakes": looks.mistakes, "same": looks.same},
        "coloursFollowK": map_model.colours_follow_k,
        "fold": _fold(map_model),
        "linearFit": _linear_fit(map_model) if looks.linear and map_model.plots_target else None,
        "offered": _offered(map_model),
        "maxK": map_model.max_k,
        "gridKs": sorted({min(_FINE_K, map_model.max_k), map_model.max_k}),
        "graph": {"token": graph.token, "k": graph.k, "pageSize": graph.page_size, "pages": graph.page_count},
        "curve": vars(map_model.curve),
        "notes": _notes(map_model),
        "positions": positions,
        "style": numbers,
        "drawn": graph.drawn.astype(np.int32),
        **colouring(map_model),
    }


def _fold(map_model: MapModel) -> dict[str, Any] | None:
    if map_model.fold is None:
        return None
    row = map_model.fold.row
    return {"row": row, "name": map_model.data.names.in_sentence(map_model.features.rows[row])}


def _linear_fit(map_model: MapModel) -> list[list[float]]:
    """The least-squares line through the training rows, at the ends of the plotted ones."""
    x, y = map_model.places[map_model.model.rows].T
    ends = np.array([map_model.places[:, 0].min(), map_model.places[:, 0].max()])
    fitted = np.polynomial.Polynomial.fit(x, y, 1)(ends) if np.ptp(x) else np.full(2, y.mean())
    return np.column_stack([ends, fitted]).tolist()


def first_row(map_model: MapModel) -> int:
    """The same in every view and metric: rather a training row that is complete, and that no other equals."""
    features = map_model.features
    rows = np.random.default_rng(SEED).permutation(map_model.model.rows)[:_FIRST_ROWS]
    for row in rows[np.argsort(np.isnan(features.numbers[rows]).sum(axis=1), kind="stable")]:
        is_equal = (features.numbers == features.numbers[row]).all(axis=1)
        is_equal &= (features.codes == features.codes[row]).all(axis=1)
        if is_equal.sum() <= 1:
            return int(row)
    return int(rows[0])


def _axis(map_model: MapModel, axis: int) -> dict[str, Any]:
    """Plotly's layout of an axis, with numbers as people write them."""
    is_target = axis == 1 and map_model.plots_target
    title = map_model.data.target if is_target else map_model.projection.titles[axis]
    layout = theme.titled(title, **_AXIS)
    if map_model.looks.view == "layout" and map_model.layout is None:
        return layout | {"showticklabels": False, "showgrid": False}
    if names := map_model.projection.ticks[axis]:
        step = -(-len(names) // theme.MOST_CLASSES)
        ticks = theme.named_ticks(range(0, len(names), step), names[::step])
        return layout | ticks | {"automargin": False, "longest": max(min(len(name), 28) for name in names)}
    size = np.abs(map_model.positions[:, axis]).max()
    return layout | {
        "exponentformat": "none" if 1e-5 < size < 1e5 or not size else "B" if 1 < size < 1e15 else "power"
    }


def _offered(map_model: MapModel) -> dict[str, list[str]]:
    """The columns to colour by, and those in which neighbours can be asked to be the same."""
    data = map_model.data
    names = [name for name in map_model.table.columns if name not in map_model.table.prose]
    sample = data.table.iloc[:: -(-len(data.table) // _SAMPLE)]
    shared = set(names[:_MOST_OFFERED]) - {data.target}
    in_order = [name for name in data.table if name in shared or name == map_model.looks.same]
    return {
        "colour": sorted(set(names) - {data.target}, key=data.table.columns.get_loc),
        "same": [name for name in in_order if name == map_model.looks.same or _forms_groups(sample[name])],
    }


def _forms_groups(column: pd.Series) -> bool:
    is_fraction = column.dtype.kind == "f" and (column % 1 > 0).any()
    return not is_fraction and 1 < column.nunique() <= len(column) / 3


def empty_overview(map_model: EmptyMapModel) -> dict[str, Any]:
    nothing: dict[str, Any] = {name: [] for name in ("styles", "notes", "positions", "style", "drawn")}
    return nothing | {
        "axes": [theme.titled(title, **_AXIS) for title in map_model.titles],
        "view": "axes",
        "units": [1, 1],
        "equalAxes": True,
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
    ball = unit_ball(map_model.projection, map_model.places)
    return None if ball is None else {"ball": ball.tolist()}


def _notes(map_model: MapModel) -> list[str]:
    notes, looks = list(_about_the_view(map_model)), map_model.looks
    if looks.mistakes:
        notes.append("Each row is predicted from the other training rows.")
        if map_model.model.preprocessor.learned:
            notes.append("The metric was learned from them all, so this flatters it; the curve does not.")
    if looks.linear and map_model.plots_target:
        notes.append("The dashed line is the least-squares fit.")
    if looks.same is not None:
        notes.append("The curve takes neighbours from all rows.")
    if map_model.curve.note:
        notes.append(map_model.curve.note)
    return notes


def _about_the_view(map_model: MapModel) -> Iterator[str]:
    view, projection = map_model.looks.view, map_model.projection
    rows, drawn = len(map_model.features), len(map_model.graph.drawn)
    if view == "neighborhood":
        yield (
            f"Each row stands at its true distance from the centre, measured on {_measured_on(map_model)}. "
            "Similar rows share a direction. Click one to move there."
        )
        return
    if map_model.layout is not None:
        yield "Principal components are shown while the layout is worked out."
    elif view == "layout":
        yield "This layout keeps neighbours near. Distances between clusters mean little."
        if len(map_model.model.index.distinct) > MOST_LAID_OUT:
            yield f"It is worked out for {MOST_LAID_OUT:,} rows, and the rest are placed roughly among those."
    elif not projection.shows_all_features:
        yield f"Distance uses {_measured_on(map_model)}, so near on screen need not be near."
    if drawn < rows:
        yield f"A sample of {drawn:,} of the {rows:,} rows is drawn; neighbours come from all."
    if map_model.positions is not map_model.places and view == "axes":
        yield "Points are jittered, so that equal values do not hide one another."
    plotted = [name for name in projection.titles if view == "axes" and name in map_model.data.table]
    if missing := int(map_model.data.table[plotted].select_dtypes("number").isna().any(axis=1).sum()):
        yield f"Missing values put {counted(missing, 'row')} at a column's median."
    if map_model.plots_target and map_model.data.y.hasnans:  # type: ignore[union-attr]
        yield "Rows with no target are drawn at its mean."


def _measured_on(map_model: MapModel) -> str:
    count = len(map_model.features.schema.names)
    for name, length in map_model.data.vectors.items():
        if length == count:
            return f"the {length:,} numbers of {quoted(name)}"
    pixels = map_model.table.pixels
    return counted(count, "pixel" if pixels and len(pixels.names) == count else "column")
