"""Counting votes for every k in one sweep."""

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel, unsigned
from knnviz.engine.kernels.records import NeighborLists

# Classes whose shares of the vote differ by at most this much are in a tied vote.
VOTE_TIE = 1e-9


@kernel
def tally(
    neighbors: NeighborLists,
    classes: np.ndarray,
    values: np.ndarray,
    by_distance: bool,
    first_k: int,
    queries: np.ndarray,
    scratch: np.ndarray,
    voted: np.ndarray,
    winners: np.ndarray,
    tied_votes: np.ndarray,
    shares: np.ndarray,
) -> None:
    """For k from `first_k` on, fill `winners`, `tied_votes` and, unless it has no columns, `shares`.

    A row adds its value to its class. A classifier's values are all 1; a regressor has a single class,
    whose share is then the weighted mean. Only the classes met so far, `voted[:count]`, are ever visited.

    Each list is read one distance at a time: the rows from `start` to `end` are equally far from the query.
    """
    scores = scratch[0]  # by class, from the rows before `start`
    pending = scratch[1]  # by class, the unweighted values of the rows from `start` to `end`
    met = scratch[2]  # by class, 1 if it is in `voted[:count]`
    listed = neighbors.rows.shape[1]
    last_k = first_k + winners.shape[1] - 1
    for query in queries:
        rows = neighbors.rows[query]
        distances = neighbors.distances[query]
        tied = neighbors.tied[query]
        count = 0
        total = 0.0  # the weight of the rows before `start`
        start = 0
        winner = 0  # the first of the classes at the top score
        leaders = 0  # how many classes have that score
        top = 0.0
        runner_up = -np.inf  # no other class scores more than this
        while start < last_k:
            end = start + 1
            while end < listed and tied[end]:
                end += 1
            at_edge = end == listed and neighbors.edge_size[query] > 0  # The tie runs past the list.
            size = neighbors.edge_size[query] if at_edge else end - start
            # Relative to the nearest row, which cannot overflow and leaves only rows at 0 where there are any.
            weight = distances[0] / distances[start] if by_distance and start > 0 else 1.0

            # A single row changes a single score, so the winner follows without a look at the other classes.
            if size == 1 and (end < first_k or shares.shape[2] <= 1):
                row = unsigned(rows[start])
                label = unsigned(classes[row])
                margin = 2 * VOTE_TIE * (total + weight)
                old = scores[label]
                score = scores[label] + weight * values[row]
                led_alone = leaders == 1 and label == winner
                leads_alone = led_alone or score > top
                joins_lead = score == top and old < top
                rest = runner_up if led_alone or joins_lead else top if leads_alone else max(runner_up, score)
                # A smaller lead may be a tied vote, which the general case below decides.
                if (score if leads_alone else top) - rest > margin:
                    voted[count] = label
                    count += not met[label]
                    met[label] = 1
                    winner = label if leads_alone else min(winner, label) if joins_lead else winner
                    leaders = 1 if leads_alone else leaders + joins_lead
                    top = score if leads_alone else top
                    scores[label] = score
                    runner_up = rest
                    total += weight
                    start = end
                    if end >= first_k:
                        winners[query, end - first_k] = winner
                        tied_votes[query, end - first_k] = leaders > 1
                        if shares.shape[2]:
                            shares[query, end - first_k, 0] = score / total
                    continue

            # The general case: at each k, the `size` rows at this distance share k - start votes equally.
            first, last = (
                (neighbors.edge_spans[query, 0], neighbors.edge_spans[query, 1]) if at_edge else (start, end)
            )
            for i in range(first, last):
                label = unsigned(neighbors.edge_classes[i] if at_edge else classes[rows[i]])
                pending[label] += neighbors.edge_sums[i] if at_edge else values[rows[i]]
                voted[count] = label
                count += not met[label]
                met[label] = 1
            for k in range(max(start + 1, first_k), min(end, last_k) + 1):
                at = k - first_k
                row_weight = weight * (k - start) / size
                total_at_k = total + weight * (k - start)
                if start or not at or shares.shape[2]:  # All through the first tie, the outcome is the same.
                    winner, leaders = _count(
                        scores, pending, row_weight, total_at_k, voted, count, shares[query, at]
                    )
                winners[query, at] = winner
                tied_votes[query, at] = leaders > 1
            winner, leaders, top, runner_up = _add_pending(scores, pending, weight, voted, count)
            total += weight * size
            start = end
        for i in range(count):
            scores[voted[i]] = 0
            met[voted[i]] = 0


@inline
def _count(
    scores: np.ndarray,
    pending: np.ndarray,
    row_weight: float,
    total: float,
    voted: np.ndarray,
    count: int,
    shares: np.ndarray,
) -> tuple[int, int]:
    """The first of the leading classes, and how many lead, where each pending row weighs `row_weight`."""
    top = -np.inf
    winner = len(scores) - 1
    leaders = 0
    for i in range(count):
        top = max(top, scores[voted[i]] + pending[voted[i]] * row_weight)
    for i in range(count):
        score = scores[voted[i]] + pending[voted[i]] * row_weight
        leads = score >= top - VOTE_TIE * total
        winner = min(winner, voted[i] if leads else winner)
        leaders += leads
        if len(shares):
            shares[voted[i]] = score / total
    return winner, leaders


@inline
def _add_pending(
    scores: np.ndarray, pending: np.ndarray, weight: float, voted: np.ndarray, count: int
) -> tuple[int, int, float, float]:
    """Give each pending row a full vote. Returns `winner`, `leaders`, `top` and `runner_up`, as in `tally`."""
    winner = len(scores)
    leaders = 0
    top = -np.inf
    runner_up = -np.inf
    for i in range(count):
        scores[voted[i]] += pending[voted[i]] * weight
        top = max(top, scores[voted[i]])
        pending[voted[i]] = 0
    for i in range(count):
        leads = scores[voted[i]] == top
        winner = min(winner, voted[i] if leads else winner)
        leaders += leads
        runner_up = runner_up if leads else max(runner_up, scores[voted[i]])
    return winner, leaders, top, runner_up
