"""The questions that the browser may ask about a map."""

import json
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from knnviz.analysis.finding import find_rows
from knnviz.analysis.regions import vote_on_grid
from knnviz.errors import InputError
from knnviz.map.colouring import outcomes
from knnviz.map.model import EmptyMapModel, MapModel
from knnviz.map.neighbor_detail import neighbors_csv, query_detail, row_detail
from knnviz.map.overview import empty_overview, overview
from knnviz.map.styles import style_of
from knnviz.map.wire import pack

Answer = dict[str, Any]

# Grid points times values of k.
_REGION_BUDGET = 3_000_000
_MOST_CELLS = 120_000
# Grids being worked out at this moment share the budget, so that a busy server draws coarser, not later.
_in_hand: list[None] = []
_MOST_SHARED = 8
_UNREADABLE = "The map asked something that cannot be answered. Reload the page."


def answer(map_model: MapModel | EmptyMapModel, body: bytes) -> tuple[bytes, str]:
    """The packed answer to a JSON question, and its content encoding."""
    if isinstance(map_model, EmptyMapModel):
        return pack(empty_overview(map_model)), "identity"
    try:
        question = json.loads(body)
        ask = _QUESTIONS[question["ask"]]
    except (ValueError, KeyError, TypeError):
        raise InputError(_UNREADABLE) from None
    map_model = map_model.current
    if ask is not regions:
        return pack(ask(map_model, question)), "identity"
    _in_hand.append(None)
    try:
        return zlib.compress(pack(regions(map_model, question)), 1), "deflate"
    finally:
        _in_hand.pop()


def _integer(question: Answer, name: str, low: int, high: int) -> int:
    value = question.get(name)
    if not isinstance(value, int) or not low <= value <= high:
        raise InputError(_UNREADABLE)
    return value


def _point(question: Answer, name: str) -> np.ndarray:
    value = question.get(name)
    if not isinstance(value, list) or len(value) != 2:
        raise InputError(_UNREADABLE)
    if not all(isinstance(part, int | float) and abs(part) <= 1e302 for part in value):
        raise InputError("That place is too far out to measure. Reset the view.")
    return np.array(value, float)


def _focus(map_model: MapModel, question: Answer) -> tuple[int | None, np.ndarray | None]:
    """A row's position, or the query's place."""
    if "row" in question:
        return _integer(question, "row", 0, len(map_model.features) - 1), None
    return None, _point(question, "at")


def _k(map_model: MapModel, question: Answer) -> int:
    return _integer({"k": min(5, map_model.max_k)} | question, "k", 1, map_model.max_k)


def neighbor_detail(map_model: MapModel, question: Answer) -> Answer:
    (row, place), k = _focus(map_model, question), _k(map_model, question)
    if place is not None:
        return query_detail(map_model, place, k)
    assert row is not None
    return row_detail(map_model, row, k)


def download(map_model: MapModel, question: Answer) -> Answer:
    content = neighbors_csv(map_model, *_focus(map_model, question), _k(map_model, question))
    return {"csv": np.frombuffer(content, np.uint8)}


def links(map_model: MapModel, question: Answer) -> Answer:
    page = _integer(question, "page", 0, map_model.graph.page_count - 1)
    neighbors = map_model.graph.page(page)
    return {
        "rows": map_model.model.rows[neighbors.rows].astype(np.int32),
        "tied": neighbors.tied.view(np.uint8),
        **({"outcomes": outcomes(map_model, page)} if map_model.colours_follow_k else {}),
    }


def regions(map_model: MapModel, question: Answer) -> Answer:
    """Predictions for every k up to the one asked, on a grid over the view that is as fine as time allows."""
    if not map_model.has_regions:
        raise InputError(_UNREADABLE)
    k, low, high = (
        _integer(question, "k", 1, map_model.max_k),
        _point(question, "low"),
        _point(question, "high"),
    )
    width, height = (_integer(question, name, 1, 20_000) for name in ("width", "height"))
    cells = min(_REGION_BUDGET // k, _MOST_CELLS, map_model.model.index.affordable(0.25, k))
    cells = max(cells // max(1, min(len(_in_hand), _MOST_SHARED)), 4)
    coarseness = max(1, (width * height / cells) ** 0.5)
    counts = (
        (min(width, cells), 1)
        if len(map_model.projection.columns) == 1
        else (width / coarseness, height / coarseness)
    )
    # An even number of cell centres keeps off the middle of the view, where cosine may have no direction.
    sizes = [2 * int(count / 2) or 1 for count in counts]
    xs, ys = (low[i] + (np.arange(size) + 0.5) / size * (high[i] - low[i]) for i, size in enumerate(sizes))
    searches = map_model.graph.of_grid(map_model.projection, xs, ys[::-1], k)
    grid = vote_on_grid(searches, map_model.model.target, map_model.weights, len(xs))
    drawn = (
        {"fit": np.ascontiguousarray(grid)}
        if map_model.plots_target
        else {"styles": style_of(map_model, grid).astype(np.uint16)}
    )
    return drawn | {"width": len(xs), "height": len(ys), "k": k, "low": low.tolist(), "high": high.tolist()}


def find(map_model: MapModel, question: Answer) -> Answer:
    found = find_rows(map_model.data, str(question.get("text", "")))
    matches = [{"row": match.position, "name": match.name, "excerpt": match.excerpt} for match in found.first]
    return {"matches": matches, "certain": found.is_certain, "remark": found.remark}


_QUESTIONS: dict[str, Callable[[MapModel, Answer], Answer]] = {
    "overview": lambda map_model, _: overview(map_model),
    "detail": neighbor_detail,
    "links": links,
    "regions": regions,
    "find": find,
    "layout": lambda map_model, _: overview(map_model.finished),
    "download": download,
}
