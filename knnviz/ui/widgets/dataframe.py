"""Tables on the page and as downloads."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from knnviz.data.dataset import Dataset
from knnviz.data.export import csv_bytes
from knnviz.ui.widgets import words

_MOST_CELLS = 400_000


def widths(table: pd.DataFrame) -> dict[str, Any]:
    """So that a long name does not push the other columns out of view."""
    return {name: {"width": 150} for name in table.columns if len(str(name)) > 24}


def share_column(label: str, help: str | None = None) -> Any:
    """A bar for percentages."""
    return st.column_config.ProgressColumn(
        label, help=help, format="%.1f%%", min_value=0, max_value=100, color="orange"
    )


def _most_rows(table: pd.DataFrame) -> int:
    """As many as a browser takes in its stride."""
    return max(50, _MOST_CELLS // max(table.shape[1], 1))


def show(table: pd.DataFrame, total: int | None = None, **options: Any) -> Any:
    """`total` is the number of rows that there are, if `table` holds only the first."""
    rows, total = min(len(table), _most_rows(table)), total or len(table)
    options["column_config"] = widths(table) | options.get("column_config", {})
    element = st.dataframe(table.head(rows), placeholder="", **options)
    if total > rows:
        words.small(f"The first {rows:,} of {total:,} rows are shown.")
    return element


def show_rows(table: pd.DataFrame, data: Dataset, total: int | None = None, **options: Any) -> Any:
    """Rows of `data`, each under its name. `table` is indexed by their numbers."""
    shown = table.head(_most_rows(table))
    named = shown.set_axis(pd.Index(data.names.of(shown.index), name="Row"))
    return show(
        named.drop(columns=data.identifier or [], errors="ignore"), total=total or len(table), **options
    )


def filling_window(key: str) -> DeltaGenerator:
    """A container that reaches the bottom of the window, for a table with `height="stretch"`."""
    return st.container(key=f"fill_{key}", height=500, border=False, gap="xsmall")


def download(label: str, name: str, table: Callable[[], pd.DataFrame], help: str, **options: Any) -> None:
    """`table` is called on the click, outside the page's run."""
    st.download_button(
        label,
        lambda: csv_bytes(table()),
        f"knnviz-{name}.csv",
        "text/csv",
        help=help,
        on_click="ignore",
        **options,
    )
