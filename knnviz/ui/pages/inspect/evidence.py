"""One row beside its neighbours."""

from math import isqrt

import numpy as np
import pandas as pd
import streamlit as st

from knnviz.analysis.explanation import difference_shares
from knnviz.data.export import side_by_side
from knnviz.figures import theme
from knnviz.figures.findings import pictures_figure
from knnviz.text import cell_text, rounded
from knnviz.ui.widgets import dataframe, words
from knnviz.ui.widgets.chart import chart
from knnviz.workspace.inspection import Inspection

MOST_COLUMNS = 40
_SMALLEST_PICTURE = 7


def render(inspection: Inspection, position: int, near: pd.Series) -> None:
    report, data = inspection.report, inspection.scene.data
    rows = report.row_labels[np.r_[position, near.index]].to_numpy()
    _pictures(inspection, rows)
    shares = difference_shares(
        report.preprocessor, report.preprocessor.points[near.index] - report.preprocessor.points[position]
    )
    order = np.argsort(-shares.sum(axis=0), kind="stable")[:MOST_COLUMNS]
    leading = data.having("target")
    cells = inspection.scene.data.table.loc[rows][
        leading + [inspection.scene.columns[i] for i in order]
    ].astype(object)
    # A neighbour's cell is shaded by its share of the distance, and a label that differs is shaded fully.
    strengths = np.zeros(cells.shape)
    strengths[1:, len(leading) :] = shares[:, order]
    if data.task == "classification":
        strengths[:, len(leading) - 1] = 1
    texts = cells.map(cell_text)
    differs = (texts != texts.iloc[0]).to_numpy(copy=True)
    texts.index = pd.Index(data.names.of(rows))
    with st.container(key="evidence", gap="xsmall"):
        words.small(
            f"{texts.index[0]} and its nearest neighbours. Cells that differ are shaded, "
            "the largest differences first."
        )
        _table(texts, near, np.where(differs, 0.08 + 0.4 * strengths, 0))


def _table(texts: pd.DataFrame, near: pd.Series, shades: np.ndarray) -> None:
    heads = pd.DataFrame({"Row": texts.index.astype(str), "Distance": ["", *map(rounded, near)]}, texts.index)
    table = side_by_side(heads, texts)
    styles = [
        ["", ""]
        + [
            f"background-color: {theme.faint(theme.COLOURS[1], round(shade, 2))}" * bool(shade)
            for shade in line
        ]
        for line in shades.tolist()
    ]
    styles[0] = [f"background-color: {theme.faint(theme.ACCENT)}"] * table.shape[1]
    st.dataframe(
        table.style.apply(lambda _: np.array(styles), axis=None),
        column_config=dataframe.widths(table),
        hide_index=True,
        row_height=24,
        height=36 + 24 * len(table),
        alt="The selected row and its nearest neighbours",
    )


def _pictures(inspection: Inspection, rows: np.ndarray) -> None:
    """Where the columns are the pixels of a square, line by line."""
    data = inspection.scene.data
    pixels = [name for name in data.measures if name.lower().startswith("pixel")]
    side = isqrt(len(pixels))
    if side < _SMALLEST_PICTURE or side * side != len(pixels):
        return
    labels = data.table[data.target].loc[rows] if data.target else [None] * len(rows)
    captions = [
        f"{name}: {cell_text(label)}".rstrip(": ")
        for name, label in zip(data.names.of(rows), labels, strict=True)
    ]
    pictures = data.table.loc[rows, pixels].to_numpy(float, na_value=np.nan).reshape(-1, side, side)
    chart(
        pictures_figure(pictures, captions), "pictures", "The row and its neighbours as pictures", height=120
    )
