"""The features in use, and which of them matter."""

import pandas as pd
import streamlit as st

from knnviz.analysis.features.importance import describe_importance, importance_table
from knnviz.analysis.validation.curve import describe_sample
from knnviz.data.sketch import Sketch
from knnviz.errors import InputError
from knnviz.figures.features import MOST_BARS, importance_figure, learned_figure, selection_figure
from knnviz.text import counted, listed
from knnviz.ui import state
from knnviz.ui.widgets import background, controls, dataframe, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace.features import (
    FeatureStudy,
    adopted_error,
    describe_selection,
    with_features,
    with_selection,
)
from knnviz.workspace.judging import Judgement
from knnviz.workspace.scene import Scene

_HEIGHT = "clamp(340px, 100vh - 400px, 45vw)"


def render(judgement: Judgement) -> None:
    study = FeatureStudy(judgement.scene)
    left, right = st.columns([2, 1], gap="medium")
    with right:
        _ticks(study.scene)
    with left, st.container(gap="xsmall"):
        help = "Three ways to see which features matter."
        controls.segments("Method", "features_view", help, label_visibility="collapsed")
        {"importance": _importance, "selection": _selection, "learned": _learned}[
            study.scene.settings.pages.features_view
        ](study)


def _can_change(scene: Scene) -> bool:
    return not isinstance(scene.workspace.source, Sketch)


def _ticks(scene: Scene) -> None:
    data = scene.edited
    names = [name for name, role in data.roles.items() if role in ("feature", "ignored")]
    in_use = data.having("feature")
    key = f"ticks_{hash((state.session().workspace_id, tuple(names), tuple(in_use))):x}"

    def change() -> None:
        ticks = {
            names[int(row)]: cells["In use"] for row, cells in st.session_state[key]["edited_rows"].items()
        }
        if chosen := [name for name in names if ticks.get(name, name in in_use)]:
            state.edit(lambda workspace: with_features(workspace, data, chosen))
        else:
            state.tell("That change was not made. A distance needs at least one feature.", failed=True)

    words.small(f"{len(in_use):,} of {counted(len(names), 'column')} in use, on every page.")
    st.data_editor(
        pd.DataFrame({"In use": [name in in_use for name in names], "Column": names}),
        disabled=["Column"] if _can_change(scene) else True,
        hide_index=True,
        row_height=28,
        height=min(380, 38 + 28 * len(names)),
        key=key,
        on_change=change,
        alt="The features in use",
    )


def _sample_note(study: FeatureStudy) -> str:
    return f" {describe_sample(study.validation)}" if study.validation.is_sampled else ""


def _importance(study: FeatureStudy) -> None:
    job = study.importance
    seen, table = job.look(), importance_table(list(job.results))
    if job.problem:
        raise InputError(job.problem)
    background.offer(job, "Score every feature")
    if len(table):
        words.paragraphs(
            [
                describe_importance(table)
                if seen is None
                else f"{len(table):,} of {job.count:,} features are scored so far."
            ]
        )
        chart(
            importance_figure(table, study.scene.scoring, study.validation.max_k),
            "feature_importance",
            "Feature importance",
            height=_HEIGHT,
        )
        cut = (
            f" Of {len(table):,}, the ones that help and hurt most are drawn."
            if len(table) > MOST_BARS
            else ""
        )
        words.small(
            "Whiskers are one standard error. Features that stand in for each other can each seem unimportant."
            f"{cut}{_sample_note(study)}"
        )
        if seen is None:
            dataframe.download(
                "Download the importances", "importance", table.reset_index, "Every feature, as CSV."
            )
    background.follow(job, "Scoring without each feature", seen, max(1, job.count // 5), "tab")


def _selection(study: FeatureStudy) -> None:
    if adopted_error(study.scene):
        return words.note(
            "The selected features are in use. To select again, undo that change on the Data page."
        )
    job, data = study.selection, study.scene.edited
    seen, results = job.look(), list(job.results)
    if job.problem:
        raise InputError(job.problem)
    background.offer(job, "Select features")
    if results:
        selection = results[-1]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            words.paragraphs(
                [
                    f"With {counted(len(selection.columns), 'selected feature')}: {describe_selection(selection)}."
                ]
            )
            st.button(
                "Use these",
                on_click=state.edit,
                args=[lambda workspace: with_selection(workspace, data, selection)],
                disabled=seen is not None or bool(data.vectors) or not _can_change(study.scene),
                help="Ignores the other columns on every page. You can undo that on the Data page.",
            )
        chart(
            selection_figure(selection, study.validation.max_k),
            "forward_selection",
            "Forward selection",
            height=_HEIGHT,
        )
        words.small(
            "Each fold selects again from its own training rows, so these errors are from rows that had no say."
            f"{_sample_note(study)}"
        )
    background.follow(job, "Selecting features", seen, 1, "tab")


def _learned(study: FeatureStudy) -> None:
    shares = study.learned_shares
    use = "" if study.scene.settings.model.metric == "learned" else " To use it, choose Learned under Metric."
    words.paragraphs([f"The learned metric leans most on {listed(list(shares.index[:3]))}.{use}"])
    chart(learned_figure(shares), "learned_weights", "Learned weights", height=_HEIGHT)
    cut = f" The first {MOST_BARS} of {len(shares):,} features are drawn." if len(shares) > MOST_BARS else ""
    words.small(
        f"It weighs each feature, and adds an axis along which a simple model's prediction changes.{cut}"
    )
