"""A list of rows beside the map, with what can be done to them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from knnviz.analysis.inspection.cleaning import accept_suggestions, can_accept
from knnviz.data.changes import Exclude
from knnviz.data.row_names import RowNames
from knnviz.figures.findings import MOST_POINTS, findings_map
from knnviz.text import counted
from knnviz.ui import state
from knnviz.ui.pages.inspect import evidence
from knnviz.ui.widgets import words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace.inspection import Inspection

MOST_LISTED = 1000
_ROW_HEIGHT, _MOST_COLUMNS = 26, 40

# Adds a tab's own buttons, given the selected rows.
More = Callable[[Inspection, tuple[int, ...]], None]


@dataclass
class Pick:
    """What is selected. Rows are named by their numbers."""

    key: str
    rows: tuple[int, ...] = ()
    lasso: tuple[int, ...] = ()
    turn: int = 0  # goes up when the map takes over, to clear the ticks in the list

    def from_map(self, rows: list[Any], lasso: bool) -> None:
        chosen = tuple(sorted({int(row) for row in rows if row is not None}))
        self.rows, self.lasso = ((), chosen) if lasso else (chosen, self.lasso)
        self.turn += 1


def widget_key(inspection: Inspection, name: str) -> str:
    """A key that changes with the report, so that no selection outlives the list it was made in."""
    scene = inspection.scene
    made_of = (scene.workspace.source, scene.workspace.changes, scene.settings.model.distance, scene.plan)
    return f"inspect_{name}_{hash((*made_of, inspection.sample_size)):x}"


def _named(inspection: Inspection, rows: tuple[int, ...]) -> str:
    """For a button's label."""
    return counted(len(rows), "row") if len(rows) > 1 else words.row_label(inspection.report.names, rows[0])


def grid_size(rows: int, most: int = 5) -> dict[str, Any]:
    return {"row_height": _ROW_HEIGHT, "height": 36 + _ROW_HEIGHT * min(rows, most)}


def render(
    inspection: Inspection,
    kind: str,
    found: pd.DataFrame,
    rule: str,
    nothing: str,
    more: More | None = None,
) -> None:
    """`found` is the report's table of this kind as it is to be read, and `more` adds buttons."""
    pick = _pick(widget_key(inspection, kind))
    listed = (
        inspection.scene.edited.table.drop(columns=list(inspection.scene.edited.vectors)).loc[
            list(pick.lasso)
        ]
        if pick.lasso
        else found
    )
    chosen = pick.rows or tuple(listed.index[:1].tolist())
    position = int(inspection.report.row_labels.get_loc(chosen[-1])) if chosen else None
    near = pd.Series([], np.arange(0), float) if position is None else inspection.report.nearest(position)
    total = len(inspection.report.positions[kind])
    cut = f" The first {len(found):,} of {total:,} are shown." if total > len(found) else ""
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        words.small(f"The lasso holds {counted(len(pick.lasso), 'row')}." if pick.lasso else rule + cut)
        if len(listed):
            _list(listed, inspection.report.names, pick)
        else:
            words.lead(nothing)
        with st.container(horizontal=True, gap="xsmall"):
            _actions(inspection, chosen, pick, None if pick.lasso or not len(found) else more)
        if position is not None:
            evidence.render(inspection, position, near)
    with right, st.container(gap=None):
        _map(inspection, kind, pick, position, near.index.to_numpy())


def _pick(key: str) -> Pick:
    if "inspect_pick" not in st.session_state or st.session_state.inspect_pick.key != key:
        st.session_state.inspect_pick = Pick(key)
    return st.session_state.inspect_pick


def _list(listed: pd.DataFrame, names: RowNames, pick: Pick) -> None:
    key = f"{pick.key}_{pick.turn}"

    def select() -> None:
        selection = st.session_state[key]["selection"]
        places = selection["rows"] or [place for place, _ in selection["cells"]]
        pick.rows = tuple(listed.index[places].tolist())

    st.dataframe(
        listed.iloc[:, :_MOST_COLUMNS].set_axis(pd.Index(names.of(listed.index), name="Row")),
        key=key,
        on_select=select,
        selection_mode=["multi-row", "single-cell"],
        placeholder="",
        alt="Rows to look at. Click one to see it, or tick several to change them together.",
        **grid_size(len(listed)),
    )


def _actions(inspection: Inspection, chosen: tuple[int, ...], pick: Pick, more: More | None) -> None:
    target = inspection.scene.data.target
    if target and can_accept(inspection.report, chosen):
        change = accept_suggestions(inspection.report, target, chosen)
        help = "Replaces the target with the suggested one. Tick rows in the list to change several."
        st.button(
            f"Accept suggestion for {_named(inspection, chosen)}",
            on_click=state.make,
            args=[change],
            help=help,
        )
    if chosen:
        help = "Leaves it out on every page. Tick rows in the list to exclude several."
        st.button(
            f"Exclude {_named(inspection, chosen)}", on_click=state.make, args=[Exclude(chosen)], help=help
        )
    if more:
        more(inspection, chosen)
    if pick.lasso:
        st.button(
            "Clear the lasso", on_click=pick.from_map, args=[[], True], help="Lists the findings again."
        )


def _map(inspection: Inspection, kind: str, pick: Pick, position: int | None, near: np.ndarray) -> None:
    chart(
        findings_map(inspection.report, inspection.projection, kind, position, near),
        "findings_map",
        "The rows on a map, with the findings marked",
        height="max(340px, 100vh - 370px)",
        on_click=lambda point: pick.from_map([point.get("customdata")], False),
        on_lasso=lambda rows: pick.from_map(rows, True),
    )
    some = f" About {MOST_POINTS:,} rows are drawn." if len(inspection.report.features) > MOST_POINTS else ""
    words.small(f"Click a point to see its row, or draw round several to list them.{some}")
