"""The table of a row and its neighbours, as Explore has it, on another page."""

import numpy as np

from knnviz.engine.features import Features
from knnviz.map.table import NeighborTable
from knnviz.ui.widgets.component import mount


def neighbor_table(
    key: str,
    table: NeighborTable,
    query: Features,
    row: int | None,
    rows: np.ndarray,
    distances: np.ndarray,
    *,
    votes: list[str] | None = None,
    name: str | None = None,
) -> None:
    """`row` and `rows` are positions in the table. `name` is that of a query which is not in it."""
    listing = table.listing(query, row, rows, distances, len(rows), table.likeness(query, rows))
    mount(key, {"kind": "neighbors", "listing": listing | ({"name": name} if name else {}), "votes": votes})
