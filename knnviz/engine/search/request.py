"""What a search path is asked to do."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.records import NeighborLists, Norm, PointGroups, QueryGroups


class Request(NamedTuple):
    copies: PointGroups
    norm: Norm
    askers: QueryGroups
    places: np.ndarray  # (places, d) where the queries stand
    k: int  # how many distinct points are sure to fill a list
    found: NeighborLists  # filled in place
