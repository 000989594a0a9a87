"""Rows that are the same, or too close to be so by chance, and how far they flatter cross-validation."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from knnviz.analysis.inspection.chance import (
    CHANCE_PAIRS,
    SIGNIFICANCE,
    SIGNIFICANCE_IF_NAMED,
    Agreement,
)
from knnviz.analysis.inspection.graph import Graph
from knnviz.analysis.validation.curve import ErrorCurve, score
from knnviz.analysis.validation.folds import Folds, make_folds
from knnviz.analysis.validation.searches import Validation
from knnviz.engine.features import Features
from knnviz.engine.metrics import Distance
from knnviz.engine.search.index import distinct_rows
from knnviz.engine.target import Target
from knnviz.errors import InputError

# Near duplicates are at most this much of a neighbourhood's radius apart.
NEAR_RATIO = 0.1
# The numbers of a group conflict when they span more than this much of the target's interquartile range.
CONFLICT_SPAN = 0.1


def find_duplicates(
    graph: Graph,
    features: Features,
    target: Target | None,
    distance: Distance,
    identifiers: pd.DataFrame,
    ignored: pd.DataFrame,
) -> pd.DataFrame:
    """A line for each row of each group: conflicting groups first, then exact ones, then large ones.

    `identifiers` and `ignored` are the table's columns of those roles, which can tell equal rows apart.
    """
    agreement = Agreement(graph, features, target)
    near = _near_copies(agreement, distance)
    at = np.flatnonzero((graph.sizes > 1)[graph.places] | np.isin(graph.places, near))
    cells = _cell_groups(features.take(at))
    equal = _groups_of(cells, *(column for _, column in ignored.iloc[at].items()))
    groups = _copy_groups(agreement, at, near, equal, identifiers.iloc[at])
    by_chance = np.bincount(groups)[groups] == 1
    # Without identifiers, nothing shows that equal rows are different things, so they are still listed.
    if identifiers.columns.empty:
        groups = np.where(by_chance, len(at) + equal, groups)
    is_listed = np.bincount(groups)[groups] > 1
    at, cells, by_chance, groups = at[is_listed], cells[is_listed], by_chance[is_listed], groups[is_listed]
    groups = pd.factorize(groups)[0]
    exact = pd.Series(cells).groupby(groups).transform("nunique").to_numpy() == 1
    sizes = np.bincount(groups)[groups]
    conflict = _conflicts(target, at, groups)
    table = pd.DataFrame(
        {"group": groups, "kind": np.where(exact, "exact", "near"), "size": sizes, "by_chance": by_chance},
        index=at,
    )
    if target is not None:
        known = at[target.classes[at] >= 0]
        labels = pd.Series(
            target.decode(target.truth[known]), known, None if len(known) == len(at) else object
        )
        table = table.assign(conflict=conflict, label=labels.reindex(at))
    table = table.iloc[np.lexsort((groups, -sizes, ~exact, ~conflict, by_chance))]
    return table.assign(group=pd.factorize(table["group"])[0])


def _copy_groups(
    agreement: Agreement, at: np.ndarray, near: np.ndarray, cells: np.ndarray, identifiers: pd.DataFrame
) -> np.ndarray:
    """A group number for each of the rows `at`, which it shares with its copies."""
    if not len(at):
        return at
    graph, target = agreement.graph, agreement.target
    points, firsts, places = np.unique(graph.places[at], return_index=True, return_inverse=True)
    share_target = np.zeros(len(points), bool)
    if target is not None:
        truths = pd.Series(target.truth[at]).groupby(places)
        share_target = (truths.nunique() < truths.size()).to_numpy()  # At least two rows do.
    is_joined, several = np.isin(points, near), graph.sizes[points] > 1
    if several.any():
        significance = SIGNIFICANCE if identifiers.columns.empty else SIGNIFICANCE_IF_NAMED
        is_joined[several] |= agreement.are_copies(points[several], share_target[several], significance)
    own = np.arange(len(at))
    links = [np.stack([own, firsts[places]])[:, is_joined[places]], firsts[np.searchsorted(points, near)]]
    # Equal rows with one identifier are copies, however likely by chance.
    for _, column in identifiers.items():
        _, first_rows, group = np.unique(_groups_of(cells, column), return_index=True, return_inverse=True)
        links.append(np.stack([own, first_rows[group]])[:, column.notna()])
    ends = np.hstack(links)
    joins = coo_array((np.ones(ends.shape[1]), tuple(ends)), shape=(len(at),) * 2)
    return connected_components(joins, directed=False)[1]


def _groups_of(cells: np.ndarray, *columns: pd.Series) -> np.ndarray:
    """The groups of equal cells, split further by these columns."""
    for column in columns:
        cells = pd.factorize(cells * (len(cells) + 1) + pd.factorize(column.astype("str"))[0] + 1)[0]
    return cells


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


def _near_copies(agreement: Agreement, distance: Distance) -> np.ndarray:
    """Pairs of points, shape (2, pairs)."""
    graph = agreement.graph
    listed = graph.neighbors.rows
    lengths = graph.neighbors.distances
    if not listed.size:
        return np.empty((2, 0), int)
    if distance.metric == "cosine":  # It grows as the square of the angle.
        lengths = np.sqrt(lengths)
    radii = lengths[:, -1]
    usual = np.median(lengths[:, -1])
    # Clip each radius: many near copies would make it almost 0, and two outliers would make it huge.
    limits = np.clip(radii, usual / 100, usual) * _near_ratio(lengths, graph.index.points.shape[1])
    is_near = lengths <= limits[:, None]
    starts, slots = np.nonzero(is_near)
    ends = listed[starts, slots]
    pairs = np.stack([starts, ends])[:, lengths[starts, slots] <= limits[ends]]
    if not pairs.size:
        return pairs
    return pairs.compress(agreement.are_near_copies(pairs[0], pairs[1], is_near[pairs[0]]), axis=1)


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
