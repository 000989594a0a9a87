"""The map as one HTML file: its own scripts, with the answers to its questions worked out beforehand."""

import base64
import json
import re
import zlib
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from knnviz.errors import InputError
from knnviz.map import PLOTLY_JS, SCRIPTS, protocol
from knnviz.map.model import Graph, MapModel
from knnviz.map.overview import first_row, overview
from knnviz.map.wire import pack

MOST_ROWS, _MOST_NEIGHBORS, _MOST_CELLS = 1000, 100_000, 1_500_000

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<body class="kv-handout">
<main><h1>{title}</h1></main>
<script>{plotly}</script>
<script type="importmap">{modules}</script>
<script type="application/json" id="answers">{answers}</script>
<script type="module">import "knnviz/handout.js";</script>
</html>
"""


def handout(map_model: MapModel, state: dict[str, Any]) -> bytes:
    """`state` is that of `edits.map_state`."""
    map_model = map_model.finished
    table = map_model.table
    cells = len(table.columns) + (len(table.pixels.names) // 4 if table.pixels else 0)
    rows = min(
        MOST_ROWS,
        _MOST_NEIGHBORS // map_model.max_k,
        max(60, _MOST_CELLS // (map_model.max_k * max(cells, 1))),
    )
    graph = Graph(
        map_model.model, map_model.features, map_model.max_k, rows, _in_view(map_model, state, rows)
    )
    small = replace(map_model, graph=graph)
    stored = {
        name: base64.b64encode(zlib.compress(pack(answer))).decode()
        for name, answer in stored_answers(small, state).items()
    }
    modules = {
        f"knnviz/{path.name}": _module(path.read_text(encoding="utf-8")) for path in SCRIPTS.glob("*.js")
    }
    return _PAGE.format(
        title=escape(map_model.title),
        style=(SCRIPTS / "map.css").read_text(encoding="utf-8"),
        plotly=PLOTLY_JS.read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        answers=json.dumps({"state": state, "stored": stored}),
    ).encode()


def _in_view(map_model: MapModel, state: dict[str, Any], count: int) -> np.ndarray | None:
    """Marks the rows to prefer: those in the zoom or, in a neighbourhood, the nearest to its centre."""
    if map_model.looks.view == "neighborhood":
        pinned = np.flatnonzero(map_model.features.rows == state["row"])
        centre = pinned if len(pinned) else np.array([first_row(map_model)])
        model = map_model.model_for(int(centre[0]))
        near = model.search(map_model.features.take(centre), min(count, len(model.rows))).rows[0]
        return np.isin(np.arange(len(map_model.features)), model.rows[near])
    if not state["zoom"]:
        return None
    return ((map_model.positions >= state["zoom"][:2]) & (map_model.positions <= state["zoom"][2:])).all(
        axis=1
    )


def _module(source: str) -> str:
    # A data: address has no folder for "./" to mean.
    named = re.sub(r'from "\./', 'from "knnviz/', source)
    return "data:text/javascript;base64," + base64.b64encode(named.encode()).decode()


def stored_answers(map_model: MapModel, state: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each answer under the name by which handout.js looks it up."""
    scene = overview(map_model)
    query = (state["query"] if scene["canQuery"] else None) or scene["start"]
    answers: dict[str, dict[str, Any]] = {
        "overview": scene | {"start": query, "canQuery": False, "offered": None, "holdsOnlyDrawn": True}
    }
    answers |= {
        f"links {page}": protocol.links(map_model, {"page": page})
        for page in range(map_model.graph.page_count)
    }
    pinned = np.flatnonzero(map_model.features.rows == state["row"]).tolist()
    rows = {*map_model.graph.drawn.tolist(), scene["startRow"], *pinned}
    questions = {f"detail {row}": {"row": row} for row in rows} | (
        {"detail query": {"at": list(query)}} if query else {}
    )
    k = min(state["k"], map_model.max_k)
    for name, question in questions.items():
        try:
            answers[name] = protocol.neighbor_detail(map_model, question | {"k": k}) | {"orderedFor": None}
        except InputError as error:
            answers[name] = {"problem": str(error), "position": question.get("at")}
    others = np.ones(len(map_model.positions), bool)
    others[[*rows, *(row for name in questions for row in answers[name].get("rows", ()))]] = False
    # No trace of rows that the file never shows.
    answers["overview"]["positions"] = np.where(others[:, None], 0, scene["positions"])
    for name in {"style", "colour"} & scene.keys():
        answers["overview"][name] = np.where(others, 0, scene[name])
    if scene["hasRegions"]:
        for k in scene["gridKs"]:
            answers[f"regions {k}"] = protocol.regions(
                map_model, _wide_view(map_model, map_model.positions) | {"k": k}
            )
            if state["zoom"]:
                zoomed = _wide_view(map_model, np.reshape(state["zoom"], (2, 2)))
                answers[f"zoomed regions {k}"] = protocol.regions(map_model, zoomed | {"k": k})
    return answers


def _wide_view(map_model: MapModel, places: np.ndarray) -> dict[str, Any]:
    """A box that fills a window of any usual shape around these places."""
    low, high, units = places.min(axis=0), places.max(axis=0), map_model.projection.units
    spans = np.where(high > low, high - low, units) / units
    if len(map_model.projection.columns) == 2:
        spans = np.maximum(spans, spans[::-1] * [1.9, 1])
    half = 0.6 * spans * units
    width, height = np.maximum(1200 * spans / spans.max(), 1).astype(int).tolist()
    return {
        "low": ((low + high) / 2 - half).tolist(),
        "high": ((low + high) / 2 + half).tolist(),
        "width": width,
        "height": height,
    }
