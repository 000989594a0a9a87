"""With two classes: the threshold on the positive one, and the ROC and lift curves."""

from typing import Any

import numpy as np
import streamlit as st

from knnviz.analysis.validation import findings
from knnviz.analysis.validation.predictions import Predictions
from knnviz.analysis.validation.thresholds import Detection, Ranking, thresholds_to_try
from knnviz.figures.mistakes import confusion_cells
from knnviz.figures.thresholds import lift_figure, lift_point, roc_figure, roc_point
from knnviz.ui import state
from knnviz.ui.widgets import controls
from knnviz.ui.widgets.chart import chart
from knnviz.ui.widgets.component import mount
from knnviz.workspace.scene import Scene
from knnviz.workspace.serialization import checked

_HELP = (
    "A row is predicted positive when that class's share of its neighbours' vote is over the threshold. "
    "It holds on every page, until you choose other class weights."
)


def controls_for(scene: Scene, ranking: Ranking, predictions: Predictions, k: int) -> None:
    positive = scene.class_names[ranking.positive]

    def choose(name: str) -> None:
        now = state.scene().threshold  # The same decisions, seen from the other class.
        state.update(positive=name, threshold=now and round(1 - now, 6))

    def move() -> None:
        state.update(positive=positive, threshold=checked("threshold", st.session_state["threshold"]["pick"]))

    with st.container(horizontal=True, wrap=False, vertical_alignment="top"):
        names = {name: name for name in scene.class_names}
        controls.select(
            "Positive class", "positive", "The class to find.", names, positive, choose, width=150
        )
        with st.container():
            data = {"kind": "threshold", "help": _HELP} | _steps(scene, ranking, predictions, k)
            mount("threshold", data, on_pick_change=move)


def _steps(scene: Scene, ranking: Ranking, predictions: Predictions, k: int) -> dict[str, Any]:
    """Everything that the slider shows at each of its places, so that a drag asks nothing."""
    assert predictions.labels is not None
    label, is_sampled = predictions.labels[ranking.positive], predictions.stands_for is not None
    is_balanced = scene.class_weight == "balanced"
    now = ranking.prevalence if is_balanced else scene.threshold or 0.5
    matrices = {
        threshold: ranking.confusion(threshold) for threshold in thresholds_to_try(ranking.prevalence)
    }
    # Balanced votes have a slightly different threshold in each fold.
    matrices[now] = predictions.confusion(np.arange(2))[:, :2]
    steps = []
    for threshold, counts in sorted(matrices.items(), key=lambda item: item[0]):
        result, (cells, recalls) = Detection.of(counts, ranking.positive), confusion_cells(counts)
        value = (
            f"{findings.share_of_rows(threshold)} (balanced)"
            if is_balanced and threshold == now
            else f"{100 * threshold:.6g}%"
        )
        charts = {
            "confusion_matrix": {"trace": 0, "data": cells, "layout": {"yaxis2.ticktext": recalls}},
            "ROC_curve": {"trace": 2, "data": roc_point(result), "layout": {}},
            "lift_curve": {"trace": 2, "data": lift_point(result), "layout": {}},
        }
        sentence = f"At k = {k}, KNN {findings.detection(result, label, is_sampled)}"
        steps.append({"threshold": threshold, "value": value, "sentence": sentence, "charts": charts})
    return {"steps": steps, "now": now}


def curves(ranking: Ranking, predictions: Predictions, k: int, height: int) -> None:
    now = Detection.among(predictions, ranking.positive)
    left, right = st.columns(2)
    with left:
        chart(roc_figure(ranking, now, k), "ROC_curve", "ROC curve", height=height)
    with right:
        chart(lift_figure(ranking, now, k), "lift_curve", "Lift curve", height=height)
