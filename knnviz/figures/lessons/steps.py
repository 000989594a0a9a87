"""Each step of the NumPy lesson: the points, beside the array that the step makes."""

import re

import numpy as np
import plotly.graph_objects as go

from knnviz.analysis.lessons.steps import Working
from knnviz.figures.lessons import arrays, slide, worked
from knnviz.figures.lessons.arrays import Array, written

_LEFT, _GAP, _WIDEST_CELL = 0.305, 0.03, 0.085


def step_figure(working: Working, step: str) -> go.Figure:
    on_slide = step_arrays(working, step)
    spans = _spans(on_slide)
    panels = [arrays.panel(array, end - start) for array, (start, end) in zip(on_slide, spans, strict=True)]
    return slide.figure([worked.scatter(working, step), *panels], [(0, 0.27), *spans], top=58)


def _spans(on_slide: list[Array]) -> list[tuple[float, float]]:
    """Each array's share of the width, by its columns."""
    columns = np.array([max(array.cells.shape[1], 2) for array in on_slide])
    left = _LEFT + 0.007 * max((len(str(heading)) for heading in on_slide[0].rows), default=0)
    room = 1 - left - _GAP * (len(on_slide) - 1)
    widths = columns * min(room / columns.sum(), _WIDEST_CELL)
    gap = _GAP + (room - widths.sum()) / (len(on_slide) + 1)
    starts = left - _GAP + np.cumsum(widths + gap) - widths
    return [(start, min(start + width, 1)) for start, width in zip(starts, widths, strict=True)]


def step_arrays(working: Working, step: str) -> list[Array]:
    row, k = working.row, working.k
    match step:
        case "points":
            labels = Array(_named("y", working["y"]), working["y"][:, None], row, columns=[""])
            return [_full_array(working, "X"), labels]
        case "shapes":
            b = Array(_named("b", working["b"]), written(working["b"][0].T), row, across=True, by_point=False)
            return [Array(_named("a", working["a"]), written(working["a"][:, 0]), row), b]
        case "differences" | "squares":
            return _layers(working, step)
        case "matrix":
            return [_full_array(working, "distances", shade=working["distances"])]
        case "vote":
            return [_votes(working)]
        case "argpartition":
            ordered = Array(f"<b>order[:, :{k + 1}]</b>", written(working["order"][:, : k + 1]), row)
            return [ordered, _full_array(working, "unsorted")]
        case "lazy":
            costs = Array(
                _named("from_query", working["from_query"]),
                written(working["from_query"][:, None]),
                row,
                columns=[""],
            )
            return [_full_array(working, "X"), costs]
        case "argsort":
            return [_full_array(working, "order", shade=working["order"] != np.arange(working["n"])[:, None])]
    return [_full_array(working, "distances" if step == "roots" else step)]


def _named(name: str, values: np.ndarray) -> str:
    return f"<b>{name}</b>  {values.shape}"


def _full_array(working: Working, name: str, shade: np.ndarray | None = None) -> Array:
    cells = written(working[name], 3 if name in ("sums", "distances") and working["n"] <= 12 else 2)
    return Array(_named(name, working[name]), cells, working.row, shade=shade)


def _layers(working: Working, name: str) -> list[Array]:
    """A table for each column or, where that would be too small to read, only the chosen row's part."""
    cells, row = written(working[name]), working.row
    short = np.vectorize(lambda cell: re.sub(r"^(-?)0\.", r"\1.", cell))(
        cells
    )  # .36 can be set larger than 0.36
    layers = [Array(f"<b>{name}[:, :, {j}]</b>", short[:, :, j], row) for j in range(cells.shape[2])]
    start, end = _spans(layers)[0]
    if min(layer.type_size(end - start) for layer in layers) >= arrays.SMALLEST_TYPE:
        return layers
    return [Array(f"<b>{name}[{row}]</b>, one part of {cells.shape}", cells[row], row)]


def _votes(working: Working) -> Array:
    """A column a voter, so that any k fits, with the winning class lit."""
    voters, classes = working.voters, working["classes"].tolist()
    votes = working["votes"][: len(voters)].astype(float)
    cells = np.c_[written(votes.T), np.strings.mod("%.2f", working["shares"])]
    heads = [f"row {voter}" if len(voters) < 10 else voter for voter in voters]
    weight = "weight<sub>r</sub> " if working.shares_votes else ""
    formula = f"Pr(class j) = (1/k) Σ<sub>r</sub> {weight}I(y<sub>r</sub> = j)"
    winner, title = classes.index(working["winner"]), "<b>votes.T</b> and <b>shares</b>"
    return Array(title, cells, winner, classes, [*heads, "shares"], by_point=False, formula=formula)
