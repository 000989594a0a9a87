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
from knnviz.map.overview import overview
from knnviz.map.wire import pack

MOST_ROWS, _MOST_NEIGHBOURS = 1000, 100_000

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


def handout(board: MapModel, kept: dict[str, Any]) -> bytes:
    rows = min(MOST_ROWS, _MOST_NEIGHBOURS // board.max_k)
    small = replace(board, graph=Graph(board.model, board.features, board.max_k, rows))
    stored = {
        name: base64.b64encode(zlib.compress(pack(answer))).decode()
        for name, answer in _answers(small, kept).items()
    }
    modules = {
        f"knnviz/{path.name}": _module(path.read_text(encoding="utf-8")) for path in SCRIPTS.glob("*.js")
    }
    return _PAGE.format(
        title=escape(board.title),
        style=(SCRIPTS / "map.css").read_text(encoding="utf-8"),
        plotly=PLOTLY_JS.read_text(encoding="utf-8"),
        modules=json.dumps({"imports": modules}),
        answers=json.dumps({"kept": kept, "stored": stored}),
    ).encode()


def _module(source: str) -> str:
    # A data: address has no folder for "./" to mean.
    named = re.sub(r'from "\./', 'from "knnviz/', source)
    return "data:text/javascript;base64," + base64.b64encode(named.encode()).decode()


def _answers(board: MapModel, kept: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Each answer under the name by which handout.js looks it up."""
    scene = overview(board)
    query = kept["query"] or scene["start"]
    found: dict[str, dict[str, Any]] = {"overview": scene | {"start": query, "canQuery": False}}
    found |= {
        f"links {page}": protocol.links(board, {"page": page}) for page in range(board.graph.page_count)
    }
    rows = {*board.graph.drawn.tolist(), scene["startRow"], kept["row"]} - {None}
    questions = {f"card {row}": {"row": row} for row in rows} | (
        {"card query": {"at": list(query)}} if query else {}
    )
    for name, question in questions.items():
        try:
            found[name] = protocol.card(board, question)
        except InputError as error:
            found[name] = {"problem": str(error), "position": question.get("at")}
    others = np.ones(len(board.positions), bool)
    others[[*rows, *(row for name in questions for row in found[name].get("rows", ()))]] = False
    found["overview"] |= {  # No trace of rows that the file never shows.
        "positions": np.where(others[:, None], 0, scene["positions"]),
        "style": np.where(others, 0, scene["style"]),
    }
    if scene["hasRegions"]:
        for k in scene["reaches"]:
            found[f"regions {k}"] = protocol.regions(board, _wide_view(board) | {"k": k})
    return found


def _wide_view(board: MapModel) -> dict[str, Any]:
    """A box that fills a window of any usual shape around the data."""
    low, high, units = board.positions.min(axis=0), board.positions.max(axis=0), board.plane.units
    spans = np.where(high > low, high - low, units) / units
    if len(board.plane.columns) == 2:
        spans = np.maximum(spans, spans[::-1] * [1.9, 1])
    reach = 0.6 * spans * units
    width, height = np.maximum(1200 * spans / spans.max(), 1).astype(int).tolist()
    return {
        "low": ((low + high) / 2 - reach).tolist(),
        "high": ((low + high) / 2 + reach).tolist(),
        "width": width,
        "height": height,
    }
