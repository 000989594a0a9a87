"""Loading or compiling kernels before they are needed. Run as a script, it compiles the tree query."""

import gc
import os

import numpy as np

from knnviz.engine.kernels.records import PointGroups, QueryGroups, Tree
from knnviz.engine.metrics import minkowski
from knnviz.engine.search.kdtree import TreeSearch, query_tree
from knnviz.engine.search.lists import Request, blank


def tree_query() -> None:
    """A search for no queries, with the types of a real one."""
    none = np.empty(0, np.int32)
    wide = np.empty(0, np.int64)
    point_groups = PointGroups(none, none, none, none, np.empty(0), 0)
    query_groups = QueryGroups(none, none, wide)
    request = Request(point_groups, minkowski(2, 1), query_groups, np.empty((0, 1)), 1, blank(0, 1, 0))
    query_tree(Tree(wide, np.empty((0, 0, 0, 0)), np.empty((0, 0, 0)), none), request, wide)


def all_but_the_tree_query() -> None:
    """The other kernels of a prediction on few columns."""
    from knnviz.engine.search.index import distinct_rows
    from knnviz.engine.target import Target
    from knnviz.engine.votes import vote

    point, neighbors = np.zeros((1, 1)), blank(1, 1, 1)
    distinct_rows(point)
    TreeSearch(point).in_tree_order(point, np.arange(1))
    neighbors.rows[:] = 0
    vote(neighbors, Target(np.zeros(1, np.int32), np.ones(1), None), "uniform")


def brute_search() -> None:
    from knnviz.engine.neighbors import neighbors

    neighbors(np.eye(2, 100), 1)


if __name__ == "__main__":
    gc.disable()
    tree_query()
    os._exit(0)  # Without the slow tidying up.
