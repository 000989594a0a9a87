"""An array as a panel of numbered cells, with one row lit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide

# Plotly cannot fit type to a cell, so it is sized for a figure on a 1280 x 720 screen.
_WIDTH, _HEIGHT, _DIGIT = 1230, 290, 0.53
_LARGEST_TYPE, SMALLEST_TYPE = 24, 13
_FEWEST_ROWS = 5  # Room is left for this many, so that a short array keeps low cells.
_HEAT = [[0, theme.faint(slide.BLUE, 0.7)], [1, theme.faint(slide.BLUE, 0)]]


@dataclass(frozen=True, eq=False)
class Array:
    title: str
    cells: np.ndarray  # (rows, columns) as plain text
    lit: int | None  # the position of the chosen row
    rows: Sequence[object] = ()  # headings, by default the positions
    columns: Sequence[object] = ()
    shade: np.ndarray | None = None  # (rows, columns) darkest where least
    across: bool = False  # whether `lit` is a column
    formula: str = ""  # in Plotly's markup, set large below the cells
    by_point: bool = True  # whether each row stands for the point of that number

    def type_size(self, span: float) -> float:
        rows, columns = self.cells.shape
        longest = np.strings.str_len(self.cells).max()
        across = span * _WIDTH / columns / (_DIGIT * longest + 0.15)
        return float(min(_LARGEST_TYPE, across, 0.9 * _HEIGHT / rows))


def written(values: np.ndarray, digits: int = 2) -> np.ndarray:
    """Numbers as text, with up to `digits` decimal places if they are near 1, and fewer if larger."""
    largest = np.abs(values).max()
    if largest and not 0.01 <= largest < 1e5:
        return np.strings.mod("%.2g", values + 0.0)
    most = digits + int(largest < 0.1) - int(largest >= 10) - int(largest >= 100)
    places = next((i for i in range(most) if np.allclose(values, values.round(i), rtol=1e-9, atol=0)), most)
    return np.strings.mod(f"%.{places}f", values.round(places) + 0.0)


def panel(array: Array, span: float) -> slide.Panel:
    rows, columns = array.cells.shape
    size = array.type_size(span)
    heading = {"tickfont": {"weight": "bold", "size": min(18, 0.9 * _HEIGHT / rows)}, "showgrid": False}
    x = heading | _ticks(array.columns, columns) | {"range": [-0.52, columns - 0.48], "side": "top"}
    y = (
        heading
        | _ticks(array.rows, rows)
        | {"range": [max(rows + 2 * bool(array.formula), _FEWEST_ROWS) - 0.45, -0.55]}
    )
    shapes = [] if array.lit is None else [_frame(array, array.lit)]
    traces = [_ground(array), _text(array, size), *([_formula(array)] if array.formula else [])]
    return slide.Panel(array.title, traces, x | {"tickangle": 0}, y, lift=25, shapes=shapes)


def _formula(array: Array) -> Trace:
    rows, columns = array.cells.shape
    return slide.label((columns - 1) / 2, rows + 0.7, array.formula, 34)


def _ticks(headings: Sequence[object], count: int) -> dict[str, list[object]]:
    return {"tickvals": list(range(count)), "ticktext": [theme.literal(h) for h in headings or range(count)]}


def _ground(array: Array) -> Trace:
    plain = [[i, theme.faint(theme.GREY, 0.1)] for i in (0, 1)]
    z, scale = (np.zeros(array.cells.shape), plain) if array.shade is None else (array.shade, _HEAT)
    cells = {"type": "heatmap", "z": z.astype(float), "xgap": 2, "ygap": 2}
    return cells | {"colorscale": scale, "showscale": False, "hoverinfo": "skip"}


def _text(array: Array, size: float) -> Trace:
    y, x = np.indices(array.cells.shape).reshape(2, -1)
    texts = [theme.literal(cell) for cell in array.cells.ravel()]
    clicks = {"customdata": y.tolist(), "hoverinfo": "none"} if array.by_point else {"hoverinfo": "skip"}
    font = {"size": max(size, 6)}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": texts, "textfont": font} | clicks


def _frame(array: Array, row: int) -> dict[str, object]:
    box = {"x0": -0.5, "x1": array.cells.shape[1] - 0.5, "y0": row - 0.5, "y1": row + 0.5}
    if array.across:
        box = {"x0": row - 0.5, "x1": row + 0.5, "y0": -0.5, "y1": len(array.cells) - 0.5}
    fill = theme.faint(slide.RED, 0.16 if array.shade is None else 0)
    return {"type": "rect", "line": {"color": slide.RED, "width": 3}, "fillcolor": fill} | box
