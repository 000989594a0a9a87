"""Rows that are the same, or too close to be so by chance, and how far they flatter cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from knnviz.analysis.inspection.graph import Graph
from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds, make_folds
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.features import Features
from knnviz.engine.metrics import Distance
from knnviz.engine.search.index import distinct_rows
from knnviz.engine.target import Target
from knnviz.errors import InputError

# Near duplicates are at most this much of a neighbourhood's radius apart,
NEAR_RATIO = 0.1
# and so close that chance would give such a pair in about one table of a hundred.
CHANCE_PAIRS = 0.01
# The numbers of a group conflict when they span more than this much of the target's interquartile range.
CONFLICT_SPAN = 0.1


def find_duplicates(
    graph: Graph, features: Features, target: Target | None, distance: Distance
) -> pd.DataFrame:
    """A line for each row of each group: conflicting groups first, then exact ones, then large ones."""
    groups = _join_near(graph, distance)[graph.places]
    at = np.flatnonzero(np.bincount(groups)[groups] > 1)
    groups = pd.factorize(groups[at])[0]
    exact = pd.Series(_cell_groups(features.take(at))).groupby(groups).transform("nunique").to_numpy() == 1
    sizes = np.bincount(groups)[groups]
    conflict = _conflicts(target, at, groups)
    table = pd.DataFrame({"group": groups, "kind": np.where(exact, "exact", "near"), "size": sizes}, index=at)
    if target is not None:
        known = at[target.classes[at] >= 0]
        labels = pd.Series(
            target.decode(target.truth[known]), known, None if len(known) == len(at) else object
        )
        table = table.assign(conflict=conflict, label=labels.reindex(at))
    table = table.iloc[np.lexsort((groups, -sizes, ~exact, ~conflict))]
    return table.assign(group=pd.factorize(table["group"])[0])


def _cell_groups(features: Features) -> np.ndarray:
    """Equal cells, not equal points: a missing value is not the median that fills it."""
    return distinct_rows(np.column_stack([np.nan_to_num(features.numbers, nan=np.inf), features.codes]))[1]


def _conflicts(target: Target | None, at: np.ndarray, groups: np.ndarray) -> np.ndarray:
    if target is None:
        return np.zeros(len(at), bool)
    truths = pd.Series(np.where(target.classes[at] < 0, np.nan, target.truth[at])).groupby(groups)
    allowed = 0.0
    if target.is_regression:
        allowed = CONFLICT_SPAN * np.ptp(np.quantile(target.values[target.known], [0.25, 0.75]))
    return (truths.transform("max") - truths.transform("min")).to_numpy() > allowed


def _join_near(graph: Graph, distance: Distance) -> np.ndarray:
    """A group number for each point."""
    listed = graph.neighbors.rows
    lengths = graph.neighbors.distances
    if not listed.size:
        return np.zeros(1, int)
    if distance.metric == "cosine":  # It grows as the square of the angle.
        lengths = np.sqrt(lengths)
    radii = lengths[:, -1]
    usual = np.median(lengths[:, -1])
    # Clip each radius: many near copies would make it almost 0, and two outliers would make it huge.
    limits = np.clip(radii, usual / 100, usual) * _near_ratio(lengths, graph.index.points.shape[1])
    starts, slots = np.nonzero(lengths <= limits[:, None])
    ends = listed[starts, slots]
    mutual = lengths[starts, slots] <= limits[ends]
    links = coo_array((np.ones(mutual.sum()), (starts[mutual], ends[mutual])), shape=(len(listed),) * 2)
    return connected_components(links, directed=False)[1]


def _near_ratio(lengths: np.ndarray, width: int) -> float:
    """In d dimensions, a share r ** d of a neighbourhood lies within r of its radius by chance."""
    middle = lengths[:, (lengths.shape[1] - 1) // 2]
    radii = lengths[:, -1]
    if not (apart := middle > 0).any():
        return 0.0
    # Estimate 1 / d: twice as many neighbours lie 2 ** (1 / d) as far out. Regions of low d count most.
    growth = np.quantile(np.log2(radii[apart]) - np.log2(middle[apart]), 0.75)
    return min(NEAR_RATIO, (CHANCE_PAIRS / lengths.size) ** np.clip(growth, 1 / width, 1))


@dataclass(frozen=True, eq=False)
class Flattery:
    """The result of `Report.flattery`: two ten-fold error curves that differ only in where duplicates go.

    Attributes
    ----------
    shuffled : ErrorCurve
        With duplicates free to land in different folds, so that a held-out row may be predicted by its copy.
    grouped : ErrorCurve
        With each group of duplicates in one fold. This is the estimate for rows that are new.

    Examples
    --------
    With every row present twice, the nearest neighbour is usually the row's own copy.

    >>> import knnviz as kv
    >>> data = kv.generate("blobs", n=100, noise=1)
    >>> twice = [*range(100)] * 2
    >>> curves = kv.inspect(data.X.iloc[twice], data.y.iloc[twice]).flattery(max_k=1)
    >>> print(f"{curves.shuffled.error[0]:.0%} shuffled, {curves.grouped.error[0]:.0%} grouped")
    5% shuffled, 38% grouped
    """

    shuffled: ErrorCurve
    grouped: ErrorCurve


def measure_flattery(
    features: Features, target: Target, distance: Distance, groups: pd.Series, max_k: int, sample: int | None
) -> Flattery:
    """`groups` gives the group of each duplicated row, by position."""
    shuffled = make_folds(min(10, len(target.known)), target)
    fold = np.full(len(features), -1)
    for number, (_, test) in enumerate(shuffled.pairs):
        fold[test] = number
    # Only duplicates move, so that the two curves differ by nothing else.
    groups = groups[fold[groups.index] >= 0]
    fold[groups.index] = pd.Series(fold[groups.index]).groupby(groups.to_numpy()).transform("first")
    known = target.known
    used = np.unique(fold[target.known])
    if len(used) < 2:
        raise InputError("The rows are too alike to hold any out without a duplicate. Add different rows.")
    grouped = Folds([(known[fold[known] != number], known[fold[known] == number]) for number in used])
    validations = (
        Validation(features, target, distance, folds, max_k, sample=sample) for folds in (shuffled, grouped)
    )
    return Flattery(*(score(validation, "uniform") for validation in validations))
