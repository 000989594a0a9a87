"""The points of the NumPy lesson, numbered, with lines for what the step compares."""

import numpy as np

from knnviz.analysis.lessons.steps import Working
from knnviz.figures import theme
from knnviz.figures.curves import Trace
from knnviz.figures.lessons import slide

# Textbook exercises often name their classes after colours.
_NAMED = {
    "blue": slide.BLUE,
    "orange": slide.ORANGE,
    "green": slide.GREEN,
    "pink": slide.PINK,
    "purple": slide.PURPLE,
    "red": "#e0314b",
}
# Anticlockwise from the right.
_SIDES = ("middle right", "top center", "middle left", "bottom center")


def scatter(working: Working, step: str) -> slide.Panel:
    places, colours = _flat(working["X"]), _colours(working["classes"].tolist())
    ring = slide.dots(places[working.row], slide.RED, 34, symbol="circle-open", line={"width": 4})
    traces = [
        *_links(working, step, places),
        ring,
        _numbers(places, working.row),
        _rows(working, places, colours),
    ]
    key = "  ".join(slide.coloured(theme.literal(label), colour) for label, colour in colours.items())
    # The room that the arrays' headings take is free here, for a second line.
    aside = '<br><span style="font-size:16px">Column 2 is not drawn</span>' if working["columns"] == 3 else ""
    length = len("  ".join(colours))
    title = (
        f"Classes: {key}"
        if length < 20
        else f'<span style="font-size:{min(21, 600 // length)}px">{key}</span>'
    )
    return slide.around(title + aside, traces, places, 0.17)


def _flat(points: np.ndarray) -> np.ndarray:
    return np.c_[points, np.zeros(len(points))][:, :2]


def _colours(classes: list[str]) -> dict[str, str]:
    spare = (colour for name, colour in _NAMED.items() if name not in map(str.lower, classes))
    return {label: _NAMED.get(label.lower()) or next(spare) for label in classes}


def _rows(working: Working, places: np.ndarray, colours: dict[str, str]) -> Trace:
    labels, symbols = working["y"].tolist(), {label: theme.symbol(i) for i, label in enumerate(colours)}
    marks = slide.dots(
        places,
        [colours.get(label, theme.GREY) for label in labels],
        17,
        symbol=[symbols.get(label, "circle") for label in labels],
    )
    hover = [f"Row {row}: {theme.literal(label)}" for row, label in enumerate(labels)]
    return marks | {"customdata": list(range(len(places))), "hovertext": hover, "hoverinfo": "text"}


def _numbers(places: np.ndarray, chosen: int) -> Trace:
    """Rows at one place share a label, which stands on the side where the other places crowd it least."""
    distinct, groups = np.unique(places, axis=0, return_inverse=True)
    spots = distinct @ np.array([1, 1j])
    gaps = spots[:, None] - spots
    push = (gaps / np.where(gaps == 0, 1, np.abs(gaps)) ** 3).sum(axis=1)
    sides = np.round(np.angle(push) / (np.pi / 2)).astype(int) % len(_SIDES)
    clearance = np.where(np.arange(len(spots)) == groups[chosen], 30, 15).tolist()
    return slide.dots(distinct, theme.CLEAR) | {
        "mode": "markers+text",
        "marker": {"color": theme.CLEAR, "size": clearance, "line": {"width": 0}},
        "text": [", ".join(map(str, np.flatnonzero(groups == i))) for i in range(len(spots))],
        "textposition": [_SIDES[side] for side in sides],
        "textfont": {"size": 21, "weight": "bold"},
        "cliponaxis": False,
    }


def _links(working: Working, step: str, places: np.ndarray) -> list[Trace]:
    here = places[working.row]
    match step:
        case "points" | "shapes":
            return []
        case "differences" | "squares":  # Across, then up: the two differences.
            corners = np.c_[places[:, 0], np.full(len(places), here[1])]
            legs = np.stack([np.broadcast_to(here, places.shape), corners, places, places * np.nan], axis=1)
            return [slide.path(legs.reshape(-1, 2), theme.GREY, 2)]
        case "nearest":
            return [slide.spokes(here, places[working["nearest"][working.row]], slide.RED, 4)]
        case "vote":
            return [slide.spokes(here, places[working.voters], slide.RED, 4)]
        case "argpartition":
            return [slide.spokes(here, places[working["unsorted"][working.row]], slide.RED, 4)]
        case "lazy":
            query = _flat(working["query"][None])[0]
            return [slide.spokes(query, places), slide.star(query)]
    return [slide.spokes(here, places)]
