"""The target at a glance, and the task."""

from html import escape

import pandas as pd
import streamlit as st

from knnviz.data.changes import SetTask
from knnviz.data.profile import class_counts, describe_values
from knnviz.figures import theme
from knnviz.text import percent, quoted, rounded
from knnviz.ui import state
from knnviz.ui.widgets import controls, words
from knnviz.workspace.scene import Scene

_TASKS = {"classification": "Classification", "regression": "Regression"}


def overview(scene: Scene, profile: pd.DataFrame) -> None:
    data = scene.edited
    if data.target is None:
        return words.small("There is no target. Choose one in the sidebar to predict it.")
    (line,) = profile.loc[[data.target]].itertuples()
    unknown = f" It is missing in {line.missing:,} of the rows." if line.missing else ""
    if data.task == "classification" and line.distinct:
        content = _classes(scene, line.distinct, unknown)
    else:
        mean = f", mean {rounded(line.mean)}" if line.distinct else ""
        content = f"{escape(describe_values(line, len(data.table)))}{mean}.{unknown}"
    st.html(
        f'<div class="kv-target"><span><b>Target {escape(quoted(data.target))}</b></span> {content}</div>'
    )


def _classes(scene: Scene, classes: int, remark: str) -> str:
    """HTML: each class with its count, over a bar of their shares."""
    counts = scene.stage(class_counts, scene.edited)
    total = sum(count for _, count in counts)
    colours = [theme.colour(i) for i in range(len(counts))]
    if len(counts) < classes:
        colours[-1] = theme.GREY
    bar, legend = "", ""
    for (label, count), colour in zip(counts, colours, strict=True):
        bar += f'<i style="flex-grow: {count}; background: {colour}"></i>'
        legend += (
            f'<span><i style="background: {colour}"></i><b>{escape(label[:40])}</b>: '
            f"{count:,} ({percent(count / total)})</span> "
        )
    return f'{legend}{remark}<div class="kv-shares" aria-hidden="true">{bar}</div>'


def task(scene: Scene) -> None:
    data = scene.edited
    if data.task:
        controls.select(
            "Task",
            "task",
            "Classification predicts a class by vote. Regression predicts a number by averaging.",
            _TASKS,
            data.task,
            lambda task: state.make(SetTask(task, data.target)),
            label_visibility="collapsed",
            width=150,
        )
