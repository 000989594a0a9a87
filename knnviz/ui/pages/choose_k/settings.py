"""How the model is validated."""

import streamlit as st

from knnviz.analysis.validation.scores import scorings_for
from knnviz.ui import state
from knnviz.ui.pages.columns_switch import columns_switch
from knnviz.ui.widgets import controls
from knnviz.workspace.scene import Scene
from knnviz.workspace.settings import OPTIONS

_ROW_ORDER = ("row order",)  # No column can have this name.


def render(scene: Scene) -> None:
    validation = scene.settings.validation
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select(
            "Validation", "scheme", "How rows are held out to be scored.", change=_use_scheme, width=180
        )
        _scheme_details(scene)
        help = "The share of rows split off first. They play no part in any choice, and are scored at the chosen k."
        controls.number("Test set, %", "test", help, step=5, width=125)
        if validation.test and validation.scheme != "time":
            controls.number(
                "Split seed", "split_seed", "The same seed splits off the same test rows.", width=110
            )
        assert scene.target is not None
        scorings = {name: OPTIONS["scoring"][name] for name in scorings_for(scene.target)}
        help = (
            "Balanced error counts every class equally. The Brier score judges the shares of the vote. "
            "RMSE weighs large misses more than MAE does."
        )
        controls.select("Score", "scoring", help, scorings, scene.scoring, width=150)
        controls.number(
            "Largest k", "max_k", "Where the curve ends.", scene.max_k, _end_at, step=10, width=125
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.number(
            "Chosen k", "k", "The k that every page uses. Clicking the curve sets it too.", width=125
        )
        with st.container(width=340):
            columns_switch(scene)
        st.space("stretch")
        help = "Iris on four unscaled columns, with a third split off as a test set and k = 3."
        st.button(
            "Show the classic iris example",
            on_click=state.attempt,
            args=[lambda: state.session().show_example("Classic iris example")],
            help=help,
        )


def _use_scheme(scheme: str) -> None:
    state.update(scheme=scheme, by=None)  # Groups are no times, nor times groups.


def _end_at(max_k: int) -> None:
    state.update(max_k=max_k, k=min(state.settings().model.k, max_k))


def _scheme_details(scene: Scene) -> None:
    scheme = scene.settings.validation.scheme
    if scheme == "holdout":
        controls.number("Held out, %", "holdout", "The share of rows that is scored.", step=5, width=125)
    elif scheme != "loo":
        controls.number(
            "Folds", "folds", "Each fold is held out in turn. Too few rows or groups make fewer.", width=110
        )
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
