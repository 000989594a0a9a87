"""Keeping only the rows that have certain values."""

import pandas as pd
import streamlit as st

from knnviz.data.changes import KeepRange, KeepValues
from knnviz.data.dataset import holds_numbers, holds_vectors
from knnviz.data.editing import removed_rows
from knnviz.text import exact_text
from knnviz.ui import state
from knnviz.ui.widgets import words
from knnviz.workspace.scene import Scene

# Numbers with more distinct values than this are filtered by a range.
_FEW_NUMBERS = 12
_MOST_OFFERED = 500


def render(scene: Scene) -> None:
    table = scene.edited.table
    key = f"filter_{hash((state.session().workspace_id, scene.workspace.changes)):x}"  # A change starts it afresh.
    with (
        st.popover("Filter rows", help="Keep only the rows with certain values.", key=key),
        st.container(width=380),
    ):
        name = st.selectbox(
            "Keep rows by",
            [name for name in table if not holds_vectors(table[name])],
            index=None,
            placeholder="Choose a column",
            key=f"{key}_by",
        )
        if name is None:
            return
        column = table[name]
        by_range = holds_numbers(column) and column.nunique() > _FEW_NUMBERS
        change = (_range if by_range else _values)(column, f"{key}_{hash(name):x}")
        count = 0 if change is None else int((~removed_rows(table, change)).sum())
        words.small("" if change is None else f"{count:,} of {len(table):,} rows would be kept.")
        # Left enabled, as a number that is still being typed arrives only with the click.
        if st.button("Keep these rows", type="primary", key=f"{key}_keep"):
            if change is None:
                return words.error("Choose which rows to keep first.")
            state.make(change)
            st.rerun()


def _values(column: pd.Series, key: str) -> KeepValues | None:
    counts = column.value_counts(dropna=False)
    offered = counts.iloc[:_MOST_OFFERED]
    values = {
        f"{'Missing' if pd.isna(value) else exact_text(value)} ({count:,})": None if pd.isna(value) else value
        for value, count in zip(offered.index.tolist(), offered.tolist(), strict=True)
    }
    more = len(counts) > _MOST_OFFERED
    help = (
        f"The commonest {_MOST_OFFERED} are offered. Type any other."
        if more
        else "With the rows that have each."
    )
    chosen = st.multiselect("Values to keep", list(values), key=key, help=help, accept_new_options=more)
    return (
        KeepValues(str(column.name), tuple(values.get(label, label) for label in chosen)) if chosen else None
    )


def _range(column: pd.Series, key: str) -> KeepRange | None:
    ends = (("At least", column.min()), ("At most", column.max()))
    low, high = (
        place.number_input(label, value=None, format="%g", placeholder=exact_text(end), key=f"{key}_{label}")
        for place, (label, end) in zip(st.columns(2), ends, strict=True)
    )
    return None if low is None and high is None else KeepRange(str(column.name), low, high)
