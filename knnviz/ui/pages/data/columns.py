"""Each column's profile, beside its role, type and missing values."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from knnviz.data.changes import SetKind, SetRole, SetTarget, missing_values
from knnviz.data.dataset import Dataset, Role
from knnviz.data.interpretation import Kind
from knnviz.data.io.records import Column
from knnviz.data.profile import BINS, MOST_LISTED, describe_values
from knnviz.data.sources import as_reading
from knnviz.ui import state
from knnviz.ui.pages.data import several, target
from knnviz.ui.widgets import dataframe, words
from knnviz.workspace.scene import Scene

_KINDS: dict[str, Kind] = {"numeric": "number", "category": "category"}
_ROW_HEIGHT = 34


def render(scene: Scene) -> None:
    profile = scene.stage(Dataset.profile, scene.edited)
    with dataframe.filling_window("profile"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            with st.container():
                target.overview(scene, profile)
            target.task(scene)
            several.render(scene)
        _editor(scene, profile)
        words.small("Double-click a role or a type to change it, or to say which values count as missing.")


def _editor(scene: Scene, profile: pd.DataFrame) -> None:
    rows, changes = len(scene.edited.table), scene.workspace.changes
    as_read = {column.name: column for column in as_reading(scene.table).columns}
    columns, lines = [as_read[name] for name in profile.index], list(profile.itertuples())
    table = pd.DataFrame(
        {
            "Column": profile.index,
            "Role": profile["role"].array,
            "Type": profile["type"].replace("vector", "numeric").array,
            "Distribution": [_bars(line) for line in lines],
            "Values": [describe_values(line, rows) for line in lines],
            "Distinct": profile["distinct"].array,
            "Missing": (100 * profile["missing"] / rows).where(profile["missing"] > 0).array,
            "Counts as missing": ["; ".join(missing_values(changes, column)) for column in columns],
        }
    )
    key = f"columns_{st.session_state.get('column_edits', 0)}"
    st.data_editor(
        table,
        key=key,
        on_change=lambda: _apply(columns, st.session_state[key]["edited_rows"]),
        hide_index=True,
        height="stretch" if len(table) > 11 else 38 + _ROW_HEIGHT * len(table),
        row_height=_ROW_HEIGHT,
        placeholder="",
        disabled=["Column", "Values", "Distinct", "Missing"],
        alt="Each column's role, type, distribution and missing values",
        column_config=_column_config(max(map(len, profile.index))),
    )


def _bars(line: Any) -> list[int]:
    """Padded, so that bars are equally wide in every line."""
    bars = line.histogram or list(line.commonest.values())
    slots = BINS if len(bars) > MOST_LISTED else MOST_LISTED
    return [] if line.role == "identifier" or not bars else bars + [0] * (slots - len(bars))


def _column_config(longest_name: int) -> dict[str, Any]:
    config = st.column_config
    roles = "Features make the distance, the target is predicted, and the first identifier names the rows."
    return {
        "Column": config.TextColumn(width=min(170, 30 + 7 * longest_name)),
        "Role": config.SelectboxColumn(options=get_args(Role), required=True, help=roles, width=80),
        "Type": config.SelectboxColumn(
            options=list(_KINDS),
            required=True,
            help="Numbers differ by an amount. Categories are only the same or not.",
            width=80,
        ),
        "Distribution": config.BarChartColumn(
            help="A histogram from the lowest value to the highest, or the commonest categories in order.",
            y_min=0,
            color="blue",
            width=130,
        ),
        "Values": config.TextColumn(width=280),
        "Distinct": config.NumberColumn(help="How many different values there are.", format="%,d", width=70),
        "Missing": dataframe.share_column("Missing", "The share of rows without a value.") | {"width": 105},
        "Counts as missing": config.TextColumn(
            help="Add codes, separated by semicolons: -999; 0. Delete a mark such as NA if it is a real value.",
            width=120,
        ),
    }


def _apply(columns: list[Column], changed_rows: dict[int, dict[str, Any]]) -> None:
    # A new key starts the editor afresh from the result, whether or not the change was accepted.
    st.session_state.column_edits = st.session_state.get("column_edits", 0) + 1
    for row, cells in changed_rows.items():
        _apply_to_column(columns[row], cells)


def _apply_to_column(column: Column, cells: dict[str, Any]) -> None:
    name = column.name
    if role := cells.get("Role"):
        state.make(SetTarget(name) if role == "target" else SetRole(name, role))
    if kind := _KINDS.get(cells.get("Type", "")):
        state.make(SetKind(name, kind))
    if "Counts as missing" in cells:
        codes = [code.strip() for code in (cells["Counts as missing"] or "").split(";") if code.strip()]
        state.edit(lambda workspace: workspace.with_missing_values(column, codes))
