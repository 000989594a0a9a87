"""How the model is validated."""

import streamlit as st

from knnviz.analysis.validation.scores import scorings_for
from knnviz.ui import state
from knnviz.ui.choices import IRIS_SPLIT, OPTIONS
from knnviz.ui.pages.columns_switch import columns_switch
from knnviz.ui.scene import Scene
from knnviz.ui.widgets import controls

_ROW_ORDER = ("row order",)  # No column can have this name.


def render(shown: Scene) -> None:
    choices = shown.choices
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.select(
            "Validation", "scheme", "How rows are held out to be scored.", change=_use_scheme, width=180
        )
        _scheme_details(shown)
        help = "The share of rows split off first. They play no part in any choice, and are scored at the chosen k."
        controls.number("Test set, %", "test", help, step=5, width=125)
        if choices.test and choices.scheme != "time":
            controls.number(
                "Split seed", "split_seed", "The same seed splits off the same test rows.", width=110
            )
        assert shown.target is not None
        scorings = {name: OPTIONS["scoring"][name] for name in scorings_for(shown.target)}
        help = "Balanced error counts every class equally. RMSE weighs large misses more than MAE does."
        controls.select("Score", "scoring", help, scorings, shown.scoring, width=150)
        controls.number(
            "Largest k", "max_k", "Where the curve ends.", shown.max_k, _end_at, step=10, width=125
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.number(
            "Chosen k", "k", "The k that every page uses. Clicking the curve sets it too.", width=125
        )
        with st.container(width=340):
            columns_switch(shown)
        st.space("stretch")
        help = "Iris on four unscaled columns, with a third split off as a test set and k = 3."
        st.button("Show the classic iris example", on_click=state.start_from, args=[IRIS_SPLIT], help=help)


def _use_scheme(scheme: str) -> None:
    state.update(scheme=scheme, by=None)  # Groups are no times, nor times groups.


def _end_at(max_k: int) -> None:
    state.update(max_k=max_k, k=min(state.choices().k, max_k))


def _scheme_details(shown: Scene) -> None:
    scheme = shown.choices.scheme
    if scheme == "holdout":
        controls.number("Held out, %", "holdout", "The share of rows that is scored.", step=5, width=125)
    elif scheme != "loo":
        controls.number(
            "Folds", "folds", "Each fold is held out in turn. Too few rows or groups make fewer.", width=110
        )
    columns: dict[object, str] = {name: name for name in shown.data.table if name != shown.data.target}
    if scheme == "group":
        help = "Rows of one group stay in one fold, and the column is left out of the distance."
        controls.select("Group column", "by", help, columns, shown.plan.by, width=160, index=None)
    elif scheme == "time":
        help = "Each fold is predicted from earlier rows only."
        order = shown.plan.by or _ROW_ORDER

        def change(by: object) -> None:
            state.update(by=None if by == _ROW_ORDER else by)

        controls.select(
            "Time column", "by", help, {_ROW_ORDER: "Row order"} | columns, order, change, width=160
        )
