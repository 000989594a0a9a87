"""Tables on the page and as downloads."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from knnviz.data.export import csv_bytes
from knnviz.ui.widgets import words

_MOST_CELLS = 400_000


def widths(table: pd.DataFrame) -> dict[str, Any]:
    """So that a long name does not push the other columns out of view."""
    return {name: {"width": 150} for name in table.columns if len(str(name)) > 24}


def show(table: pd.DataFrame, **options: Any) -> Any:
    """As many rows as a browser takes in its stride."""
    rows = max(50, _MOST_CELLS // max(table.shape[1], 1))
    options["column_config"] = widths(table) | options.get("column_config", {})
    element = st.dataframe(table.head(rows), placeholder="", **options)
    if len(table) > rows:
        words.small(f"The first {rows:,} of {len(table):,} rows are shown.")
    return element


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
