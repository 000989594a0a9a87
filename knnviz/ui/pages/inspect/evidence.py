"""One row beside its neighbours."""

import numpy as np
import pandas as pd
import streamlit as st

from knnviz.map.table import NeighborTable
from knnviz.ui.widgets import words
from knnviz.ui.widgets.neighbor_table import neighbor_table
from knnviz.workspace.inspection import Inspection


def render(inspection: Inspection, position: int, near: pd.Series) -> None:
    """`position` and the index of `near` are positions among the inspected rows."""
    report, scene = inspection.report, inspection.scene
    table = NeighborTable(scene.edited, scene.features, report.preprocessor)
    row, *rows = scene.edited.table.index.get_indexer(report.row_labels[np.r_[position, near.index]]).tolist()
    with st.container(key="evidence", gap="xsmall"):
        name = report.names.one(report.row_labels[position])
        words.small(f"{name} and its nearest neighbours. Cells that differ from it are shaded.")
        neighbor_table(
            "evidence_table",
            table,
            scene.features.take(np.array([row])),
            row,
            np.array(rows),
            near.to_numpy(),
        )
