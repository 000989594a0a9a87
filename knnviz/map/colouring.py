"""Colouring the rows by something other than the target: any column, or right and wrong predictions."""

from typing import Any

import numpy as np
import pandas as pd

from knnviz.data.dataset import holds_numbers
from knnviz.engine.target import sort_key
from knnviz.engine.votes import vote
from knnviz.figures import theme
from knnviz.map.model import MapModel
from knnviz.map.styles import RAMP, aside, class_styles, ramp_of, row_styles, step_on_ramp, style
from knnviz.text import cell_text, rounded

_MOST_COLOURS = len(theme.COLOURS)
_FEW_NUMBERS = 5
_RIGHT, _WRONG = "#7fb2d9", theme.COLOURS[4]
_TEST_RIGHT = style("Test set, right", _RIGHT, "circle-open") | {"aside": True}
_TEST_WRONG = style("Test set, wrong", _WRONG, "x") | {"aside": True, "onTop": True}
_MISSES = ramp_of([theme.ACCENT, "#c3c7cd", _WRONG], 33)


def colouring(map_model: MapModel) -> dict[str, Any]:
    """The overview's `palette`, `colour` and `scale`. Nothing where the rows are coloured by their target."""
    if map_model.looks.mistakes:
        return _by_mistakes(map_model)
    if map_model.marks_test_mistakes:
        styles, numbers = row_styles(map_model)
        return {"palette": [*styles, _TEST_WRONG], "colour": numbers}
    if map_model.looks.colour is None:
        return {}
    column = map_model.data.table[map_model.looks.colour]
    is_numeric = holds_numbers(column) and column.nunique() > _FEW_NUMBERS
    palette, colour, scale = _by_number(column) if is_numeric else _by_category(column)
    if column.hasnans:
        colour = np.where(column.isna(), len(palette), colour)
        palette.append(aside("Missing", "circle-open"))
    return {"palette": palette, "colour": colour.astype(np.int32), "scale": scale}


def _by_number(column: pd.Series) -> tuple[list[dict[str, Any]], np.ndarray, list[str] | None]:
    values = column.to_numpy(float, na_value=np.nan)
    low, high = np.nanmin(values), np.nanmax(values)
    steps = step_on_ramp(np.nan_to_num(values, nan=low), low, high, len(RAMP))
    ends = [cell_text(end) if abs(end) < 10_000 and end % 1 == 0 else rounded(end) for end in (low, high)]
    return [style(None, colour) for colour in RAMP], steps, [str(column.name), *ends]


def _by_category(column: pd.Series) -> tuple[list[dict[str, Any]], np.ndarray, list[str] | None]:
    counts = column.value_counts()
    levels = sorted(counts.index[counts > 0][:_MOST_COLOURS], key=sort_key)
    palette = class_styles(levels)
    places = pd.Index(levels, dtype=object).get_indexer(column.astype(object))
    if others := int((counts > 0).sum()) - len(levels):
        palette.append(aside(f"{others:,} others"))
    return palette, np.where(places < 0, len(levels), places), None


def _by_mistakes(map_model: MapModel) -> dict[str, Any]:
    """Every row starts as not predicted. `outcomes` then gives its colour at each k, a page at a time."""
    if map_model.data.task == "classification":
        palette, scale = [style("Right", _RIGHT), style("Wrong", _WRONG, "x") | {"onTop": True}], None
        if len(map_model.test_rows):
            palette += [_TEST_RIGHT, _TEST_WRONG | {"symbol": "diamond", "colour": theme.COLOURS[7]}]
    else:
        limit = rounded(_large_miss(map_model))
        palette, scale = (
            [style(None, colour) for colour in _MISSES],
            ["Predicted minus actual", f"-{limit}", f"+{limit}"],
        )
    assert map_model.whole_target is not None
    label = "No target" if len(map_model.whole_target.known) < len(map_model.features) else None
    colour = np.full(len(map_model.features), len(palette), np.int32)
    return {"palette": [*palette, aside(label, "circle-open")], "colour": colour, "scale": scale}


def outcomes(map_model: MapModel, page: int) -> np.ndarray:
    """For each row of a page of the graph and each k, its place in the palette."""
    graph, target, model = map_model.graph, map_model.whole_target, map_model.model
    assert target is not None
    rows = graph.rows_of_page(page)
    predicted = vote(
        graph.page(page), model.target, map_model.weights, left_out=model.classes_of(rows)
    ).predicted
    truth, is_tested = target.truth[rows, None], np.isin(rows, map_model.test_rows)[:, None]
    if map_model.marks_test_mistakes:
        styles, numbers = row_styles(map_model)
        places = np.where(is_tested & (predicted != truth), len(styles), numbers[rows, None])
        return places.astype(np.uint8 if len(styles) < 255 else np.int32)
    if target.is_regression:
        limit = _large_miss(map_model)
        places, unjudged = step_on_ramp(predicted - truth, -limit, limit, len(_MISSES)), len(_MISSES)
    else:
        places, unjudged = (predicted != truth) + 2 * is_tested, 4 if len(map_model.test_rows) else 2
    return np.where(target.classes[rows, None] < 0, unjudged, places).astype(np.uint8)


def _large_miss(map_model: MapModel) -> float:
    """The standard deviation of the target, which is how far guessing its mean misses."""
    values = map_model.model.target.values
    unit = np.abs(values).max() or 1.0
    return float(f"{(values / unit).std() * unit:.2g}")
