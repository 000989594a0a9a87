"""From neighbour lists to predictions."""

from dataclasses import dataclass, replace

import numpy as np

from knnviz.engine.class_weights import class_weights
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.kernels.vote import VOTE_TIE, tally
from knnviz.engine.search import lists
from knnviz.engine.search.index import BATCH_CELLS
from knnviz.engine.target import Target
from knnviz.engine.threads import parallel_for

WEIGHTS = ("uniform", "distance")


@dataclass(frozen=True, eq=False)
class Votes:
    """The outcome for each query and each k that was asked for."""

    predicted: np.ndarray  # (queries, ks) class numbers, or means
    tied_vote: np.ndarray  # (queries, ks) true for a tied vote
    shares: np.ndarray  # (queries, ks, classes), if asked for


def vote(
    neighbors: NeighborLists,
    target: Target,
    weights: str,
    k: int | None = None,
    *,
    shares: bool = False,
    left_out: np.ndarray | None = None,
) -> Votes:
    """Count votes at one k, or at every k up to the length of the lists. `left_out` is as for `class_weights`."""
    if target.class_weight is not None:
        return _weighted_vote(neighbors, target, weights, k, shares, class_weights(target, left_out))
    count, listed = neighbors.rows.shape
    shape = (count, 1 if k else listed)
    winners = np.empty(shape, np.int32)
    tied_votes = np.empty(shape, bool)
    table = np.zeros((*shape, target.width if shares or target.is_regression else 0))

    def sweep(part: slice) -> None:
        scratch = np.zeros((3, target.width))
        voted = np.empty(target.width + 1, np.uint32)
        rules = (target.classes, target.values, weights == "distance", int(k or 1))
        tally(neighbors, *rules, np.arange(part.start, part.stop), scratch, voted, winners, tied_votes, table)

    parallel_for(sweep, count, max(1, 100_000 // listed))
    return Votes(table[:, :, 0] if target.is_regression else winners, tied_votes, table)


def _weighted_vote(
    neighbors: NeighborLists, target: Target, weights: str, k: int | None, shares: bool, by_class: np.ndarray
) -> Votes:
    """The plain shares times the classes' weights, a few queries at a time."""
    count, listed = neighbors.rows.shape
    plain = replace(target, class_weight=None)
    by_class = np.broadcast_to(by_class, (count, target.width))
    size = max(1, BATCH_CELLS // ((1 if k else listed) * target.width))
    parts = []
    for start in range(0, max(count, 1), size):
        part = slice(start, start + size)
        table = vote(lists.some(neighbors, part), plain, weights, k, shares=True).shares
        votes = reweighted(table, by_class[part])
        parts.append((votes.predicted, votes.tied_vote, votes.shares if shares else table[:, :, :0].copy()))
    return Votes(*map(np.concatenate, zip(*parts, strict=True)))


def reweighted(shares: np.ndarray, by_class: np.ndarray) -> Votes:
    """The outcome of shares (queries, ks, classes) under class weights (1 or queries, classes)."""
    table = shares * by_class[:, None]
    table /= table.sum(axis=2, keepdims=True)
    leads = table >= table.max(axis=2, keepdims=True) - VOTE_TIE
    return Votes(leads.argmax(axis=2).astype(np.int32), leads.sum(axis=2) > 1, table)


def voter_shares(neighbors: NeighborLists, weights: str, k: int | None = None) -> np.ndarray:
    """Each listed row's share of the vote, shape (queries, ks, listed): a vote with each row its own class."""
    count, listed = neighbors.rows.shape
    places = np.arange(listed)
    target = Target(places.astype(np.int32), np.ones(listed), places)
    last_tie = np.column_stack([_last_tie_start(neighbors), np.full(count, listed)])
    own_class = neighbors._replace(
        rows=np.tile(places, (count, 1)),
        edge_spans=last_tie,
        edge_classes=target.classes,
        edge_sums=target.values,
    )
    return vote(own_class, target, weights, k, shares=True).shares


def split_ties(neighbors: NeighborLists) -> np.ndarray:
    """For each query and k, whether rows tied at the k-th distance share votes."""
    return np.column_stack([neighbors.tied[:, 1:], neighbors.edge_size > 0])


def tie_span(neighbors: NeighborLists) -> np.ndarray:
    """For each query, the length of the list that would hold every row tied with its last."""
    return np.where(
        neighbors.edge_size > 0, _last_tie_start(neighbors) + neighbors.edge_size, neighbors.rows.shape[1]
    )


def _last_tie_start(neighbors: NeighborLists) -> np.ndarray:
    return neighbors.rows.shape[1] - 1 - neighbors.tied[:, ::-1].argmin(axis=1)
