"""Counting votes for every k in one sweep."""

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel, unsigned
from knnviz.engine.kernels.records import NeighborLists

LEVEL = 1e-9


@kernel
def tally(
    neighbors: NeighborLists,
    classes: np.ndarray,
    values: np.ndarray,
    by_distance: bool,
    first_k: int,
    queries: np.ndarray,
    room: np.ndarray,
    voted: np.ndarray,
    winners: np.ndarray,
    level: np.ndarray,
    shares: np.ndarray,
) -> None:
    """For k from `first_k` on, fill `winners`, `level` and, unless it has no columns, `shares`.

    A row adds its value to its class. A classifier's values are all 1; a regressor has a single class,
    whose share is then the weighted mean. Only the classes met so far, `voted[:count]`, are ever visited.
    """
    settled, pending, met = room[0], room[1], room[2]
    listed, last_k = neighbors.rows.shape[1], first_k + winners.shape[1] - 1
    for query in queries:
        rows, distances, tied = neighbors.rows[query], neighbors.distances[query], neighbors.tied[query]
        # The first of the classes at the top score, how many stand there, and a bound on the other scores.
        count, total, start, winner, leaders, top, below = 0, 0.0, 0, 0, 0, 0.0, -np.inf
        while start < last_k:
            end = start + 1
            while end < listed and tied[end]:
                end += 1
            at_edge = end == listed and neighbors.edge_size[query] > 0
            size = neighbors.edge_size[query] if at_edge else end - start
            # Relative to the nearest row, which cannot overflow and leaves only rows at 0 where there are any.
            weight = distances[0] / distances[start] if by_distance and start > 0 else 1.0
            if size == 1 and (end < first_k or shares.shape[2] <= 1):
                # One row moves one score, so the standing is known at once, unless a lead is too close to call.
                row = unsigned(rows[start])
                label, margin = unsigned(classes[row]), 2 * LEVEL * (total + weight)
                old, score = settled[label], settled[label] + weight * values[row]
                alone = leaders == 1 and label == winner
                passes, joins = alone or score > top, score == top and old < top
                rest = below if alone or joins else top if passes else max(below, score)
                if (score if passes else top) - rest > margin:
                    voted[count] = label
                    count, met[label] = count + (not met[label]), 1
                    winner = label if passes else min(winner, label) if joins else winner
                    leaders, top = 1 if passes else leaders + joins, score if passes else top
                    settled[label], below, total, start = score, rest, total + weight, end
                    if end >= first_k:
                        winners[query, end - first_k], level[query, end - first_k] = winner, leaders > 1
                        if shares.shape[2]:
                            shares[query, end - first_k, 0] = score / total
                    continue
            first, last = (
                (neighbors.edge_spans[query, 0], neighbors.edge_spans[query, 1]) if at_edge else (start, end)
            )
            for i in range(first, last):
                label = unsigned(neighbors.edge_classes[i] if at_edge else classes[rows[i]])
                pending[label] += neighbors.edge_sums[i] if at_edge else values[rows[i]]
                voted[count] = label
                count, met[label] = count + (not met[label]), 1
            for k in range(max(start + 1, first_k), min(end, last_k) + 1):
                at, part, total_weight = (
                    k - first_k,
                    weight * (k - start) / size,
                    total + weight * (k - start),
                )
                if start or not at or shares.shape[2]:  # All through the first tie, the outcome is the same.
                    winner, leaders = _count(
                        settled, pending, part, total_weight, voted, count, shares[query, at]
                    )
                winners[query, at], level[query, at] = winner, leaders > 1
            winner, leaders, top, below = _settle(settled, pending, weight, voted, count)
            total, start = total + weight * size, end
        for i in range(count):
            settled[voted[i]] = met[voted[i]] = 0


@inline
def _count(
    settled: np.ndarray,
    pending: np.ndarray,
    part: float,
    total_weight: float,
    voted: np.ndarray,
    count: int,
    shares: np.ndarray,
) -> tuple[int, int]:
    """The first of the leading classes, and how many lead, where each pending row weighs `part`."""
    top, winner, leaders = -np.inf, len(settled) - 1, 0
    for i in range(count):
        top = max(top, settled[voted[i]] + pending[voted[i]] * part)
    for i in range(count):
        score = settled[voted[i]] + pending[voted[i]] * part
        leads = score >= top - LEVEL * total_weight
        winner, leaders = min(winner, voted[i] if leads else winner), leaders + leads
        if len(shares):
            shares[voted[i]] = score / total_weight
    return winner, leaders


@inline
def _settle(
    settled: np.ndarray, pending: np.ndarray, weight: float, voted: np.ndarray, count: int
) -> tuple[int, int, float, float]:
    """Give the pending rows their whole weight. Returns the standing."""
    winner, leaders, top, below = len(settled), 0, -np.inf, -np.inf
    for i in range(count):
        settled[voted[i]] += pending[voted[i]] * weight
        top, pending[voted[i]] = max(top, settled[voted[i]]), 0
    for i in range(count):
        leads = settled[voted[i]] == top
        winner, leaders = min(winner, voted[i] if leads else winner), leaders + leads
        below = below if leads else max(below, settled[voted[i]])
    return winner, leaders, top, below
