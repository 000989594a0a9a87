"""From neighbour lists to predictions."""

from dataclasses import dataclass

import numpy as np

from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.kernels.vote import tally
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
    neighbors: NeighborLists, target: Target, weights: str, k: int | None = None, *, shares: bool = False
) -> Votes:
    """Count votes at one k, or at every k up to the length of the lists."""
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
