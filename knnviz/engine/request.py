"""What a search path is asked to do."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.records import Copies, Found, Norm


class Request(NamedTuple):
    copies: Copies
    norm: Norm
    queries: np.ndarray  # (queries, d)
    own: np.ndarray  # (queries,) the row that each query leaves out, or -1
    k: int  # how many distinct points are sure to fill a list
    found: Found  # filled in place
