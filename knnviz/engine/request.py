"""What a search path is asked to do."""

from typing import NamedTuple

import numpy as np

from knnviz.engine.kernels.records import Askers, Copies, Found, Norm


class Request(NamedTuple):
    copies: Copies
    norm: Norm
    askers: Askers
    places: np.ndarray  # (places, d) where the queries stand
    k: int  # how many distinct points are sure to fill a list
    found: Found  # filled in place
