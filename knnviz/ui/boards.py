"""Building the board of a scene."""

import json
from typing import Any

import plotly.graph_objects as go

from knnviz.analysis.projection import column_plane, principal_plane
from knnviz.analysis.spacing import distance_curve
from knnviz.analysis.validation.findings import reading
from knnviz.analysis.validation.scores import SCORE_NAMES
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError
from knnviz.figures.curves import distance_figure, error_figure
from knnviz.map.model import EmptyMapModel, Graph, MapModel
from knnviz.ui import scoring
from knnviz.ui.cache import remember
from knnviz.ui.choices import OPTIONS
from knnviz.ui.scene import SMALL_SET, USUAL_MAX_K, Scene
from knnviz.ui.server.routes import BOARDS

_SPACING_ROWS = 5000


def for_scene(scene: Scene) -> MapModel:
    choices, rows = scene.choices, len(scene.model.rows)
    max_k = rows if rows <= SMALL_SET else min(rows, max(scene.max_k, USUAL_MAX_K))
    graph = scene.remember(
        "graph", (scene.model_key, max_k), lambda: Graph(scene.model, scene.features, max_k)
    )

    def build() -> MapModel:
        preprocessor = scene.model.preprocessor
        plane = (
            column_plane(preprocessor, scene.axes)
            if scene.axes
            else principal_plane(preprocessor, scene.features.take(scene.model.rows))
        )
        frame = json.dumps([scene.data.name, scene.axes or [scene.data.digest, repr(scene.model_key)]])
        curve = _errors(scene) if scene.target else _spacing(scene, graph)
        board = MapModel(
            scene.data,
            scene.training_target,
            scene.test_rows,
            graph,
            plane,
            choices.weights,
            max_k,
            frame,
            _title(scene),
            curve,
        )
        BOARDS[board.token] = board
        return board

    validation = (scene.plan, scene.max_k, choices.scoring, choices.every_row)
    return scene.remember("board", (graph.token, scene.axes, choices.weights, validation), build)


def _title(scene: Scene) -> str:
    """The model in words, for pictures that leave the dashboard."""
    choices = scene.choices
    power = f" with p = {choices.p:g}" if choices.metric == "minkowski" else ""
    scaling = OPTIONS["scaling"][choices.scaling_used].lower()
    metric = OPTIONS["metric"][choices.metric]
    return f"{scene.data.name}: {metric} distance{power}, {choices.weights} weights, scaling: {scaling}"


def for_empty(sketch: Sketch) -> EmptyMapModel:
    titles, frame = list(sketch.table)[:2], json.dumps([sketch.dataset.name, sketch.dataset.measures])
    board = remember("empty board", frame, lambda: EmptyMapModel(titles, frame), private=True)
    BOARDS[board.token] = board
    return board


def _errors(scene: Scene) -> dict[str, Any]:
    try:
        curve = scoring.curve(scene, sample := scoring.sample_size(scene))
        training = scoring.train_error(scene, curve)
    except InputError as error:
        return {"problem": f"There is no error curve. {error}"}
    readings = [f"{SCORE_NAMES[curve.scoring]} at k = {k}: {reading(curve, k)}" for k in curve.k]
    sampled = (
        [f"The curves score a random {sample:,} rows or fewer; Choose k can score all."] if sample else []
    )
    note = " ".join(sampled or scoring.sampling_notes(scene))
    return _curve(error_figure(curve, training), readings, note)


def _spacing(scene: Scene, graph: Graph) -> dict[str, Any]:
    if not graph.k:
        return {"problem": "One row has no neighbours, so there is no curve."}
    rows = graph.drawn[: min(_SPACING_ROWS, 5 * graph.page_size)]
    curve = scene.remember("spacing", graph.token, lambda: distance_curve(graph.search(rows).distances))
    readings = [
        f"Median distance at k = {k}: {median:.3g}" for k, median in zip(curve.k, curve.median, strict=True)
    ]
    note = f"The curve is from a random {len(rows):,} rows." if len(rows) < len(scene.features) else ""
    return _curve(distance_figure(curve), readings, note)


def _curve(figure: go.Figure, readings: list[str], note: str) -> dict[str, Any]:
    return {"figure": figure.to_json(), "readings": readings, "note": note}
