"""How the model is validated."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knnviz.analysis.validation.scores import scorings_for
from knnviz.ui import state
from knnviz.ui.pages.columns_switch import columns_switch
from knnviz.ui.widgets import controls
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS

_ROW_ORDER = ("row order",)  # No column can have this name.


def render(scene: Scene) -> DeltaGenerator:
    """Returns the place, at the end of the row, for buttons that follow from the result."""
    assert scene.target is not None
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        controls.number(
            "Chosen k", "k", "The k that every page uses. Clicking the curve sets it too.", width=125
        )
        scorings = {name: OPTIONS["scoring"][name] for name in scorings_for(scene.target)}
        help = (
            "Balanced error counts every class equally. The Brier score judges the shares of the vote. "
            "RMSE weighs large misses more than MAE does."
        )
        controls.select("Score", "scoring", help, scorings, scene.scoring, width=150)
        controls.select(
            "Validation", "scheme", "How rows are held out to be scored.", change=_use_scheme, width=170
        )
        _scheme_column(scene)
        help = "The share of rows split off first. They play no part in any choice, and are scored at the chosen k."
        controls.number("Test set, %", "test", help, step=5, width=125)
        with st.popover("More", help="The folds, the range of k, and the columns in use."):
            _more(scene)
        return st.container(horizontal=True, horizontal_alignment="right", gap="xsmall")


def _more(scene: Scene) -> None:
    validation = scene.settings.validation
    with st.container(horizontal=True, width=390):
        if validation.scheme == "holdout":
            controls.number("Held out, %", "holdout", "The share of rows that is scored.", step=5, width=125)
        elif validation.scheme != "loo":
            help = "Each fold is held out in turn. Too few rows or groups make fewer."
            controls.number("Folds", "folds", help, width=110)
        controls.number(
            "Largest k", "max_k", "Where the curve ends.", scene.max_k, _end_at, step=10, width=125
        )
        if validation.test and validation.scheme != "time":
            controls.number(
                "Split seed", "split_seed", "The same seed splits off the same test rows.", width=110
            )
    if validation.test and scene.data.task == "classification" and validation.scheme not in ("group", "time"):
        controls.switch(
            "Stratify the test set", "stratify", "Gives each class the same share of it as of the table."
        )
    columns_switch(scene)


def _use_scheme(scheme: str) -> None:
    state.update(scheme=scheme, by=None)  # Groups are no times, nor times groups.


def _end_at(max_k: int) -> None:
    state.update(max_k=max_k, k=min(state.settings().model.k, max_k))


def _scheme_column(scene: Scene) -> None:
    scheme = scene.settings.validation.scheme
    columns: dict[object, str] = {name: name for name in scene.all_rows.table if name != scene.data.target}
    if scheme == "group":
        help = "Rows of one group stay in one fold, and the column is left out of the distance."
        controls.select("Group column", "by", help, columns, scene.plan.by, width=160, index=None)
    elif scheme == "time":
        help = "Each fold is predicted from earlier rows only."
        order = scene.plan.by or _ROW_ORDER

        def change(by: object) -> None:
            state.update(by=None if by == _ROW_ORDER else by)

        controls.select(
            "Time column", "by", help, {_ROW_ORDER: "Row order"} | columns, order, change, width=160
        )
