"""How each row looks. Rows and regions both refer to one list of styles by number."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from knnviz.figures import theme
from knnviz.map.model import MapModel
from knnviz.text import shortened

_LONGEST_LABEL = 28


def ramp_of(scale: list[Any], steps: int) -> list[str]:
    colours = sample_colorscale(scale, steps, colortype="tuple")
    return ["#" + bytes(round(255 * part) for part in colour).hex() for colour in colours]


RAMP = ramp_of(list(theme.SCALE), 64)


def step_on_ramp(values: np.ndarray, low: float, high: float, steps: int) -> np.ndarray:
    return np.rint(np.clip((values - low) / ((high - low) or 1), 0, 1) * (steps - 1)).astype(np.int32)


def style_of(map_model: MapModel, predicted: np.ndarray) -> np.ndarray:
    """The style of each class number, or of each value of a regression target."""
    if map_model.data.task == "classification":
        return predicted.astype(np.int32)
    return step_on_ramp(predicted, *value_range(map_model), len(RAMP))


def value_range(map_model: MapModel) -> tuple[float, float]:
    values = map_model.model.target.values
    return float(values.min()), float(values.max())


def row_styles(map_model: MapModel) -> tuple[list[dict[str, Any]], np.ndarray]:
    """The styles, of which those with a label go in the legend, and the number of each row's."""
    target = map_model.target
    if target is None:
        styles, numbers = [style(None, theme.ACCENT)], np.zeros(len(map_model.features), np.int32)
    elif target.labels is None:
        styles, numbers = [style(None, colour) for colour in RAMP], style_of(map_model, target.truth)
    else:
        styles = class_styles(target.labels)
        numbers = style_of(map_model, target.truth)
    unknown = (
        np.setdiff1d(np.flatnonzero(target.classes < 0), map_model.test_rows) if target else np.empty(0, int)
    )
    for rows, label, symbol in (
        (unknown, "No target", "circle"),
        (map_model.test_rows, "Test set", "circle-open"),
        (map_model.model.outliers, "Outliers left out", "square-open"),
    ):
        if len(rows):
            numbers[rows] = len(styles)
            styles.append(aside(f"{label} ({len(rows):,})", symbol))
    return styles, numbers


def class_styles(labels: Iterable[Any]) -> list[dict[str, Any]]:
    names = shortened(labels, _LONGEST_LABEL)
    return [style(name, theme.colour(i), theme.symbol(i)) for i, name in enumerate(names)]


def style(label: str | None, colour: str, symbol: str = "circle") -> dict[str, Any]:
    return {"label": label, "colour": colour, "symbol": symbol}


def aside(label: str | None, symbol: str = "circle") -> dict[str, Any]:
    """For rows that have no place in the colouring."""
    return style(label, theme.GREY, symbol) | {"aside": True}
