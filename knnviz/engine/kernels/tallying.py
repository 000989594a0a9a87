"""Counting votes for every k in one sweep."""

import numpy as np

from knnviz.engine.kernels.jit import inline, kernel
from knnviz.engine.kernels.records import Found

LEVEL = 1e-9


@kernel
def tally(
    found: Found,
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
    listed, last_k = found.rows.shape[1], first_k + winners.shape[1] - 1
    for query in queries:
        rows, distances, tied = found.rows[query], found.distances[query], found.tied[query]
        count, total, start, leader, runner_up = 0, 0.0, 0, 0, 0.0
        while start < last_k:
            end = start + 1
            while end < listed and tied[end]:
                end += 1
            at_edge = end == listed and found.edge_size[query] > 0
            size = found.edge_size[query] if at_edge else end - start
            # Relative to the nearest row, which cannot overflow and leaves only rows at 0 where there are any.
            weight = distances[0] / distances[start] if by_distance and start > 0 else 1.0
            row = np.uint32(rows[start])
            label = np.uint32(classes[row])
            score = settled[label] + weight * values[row]
            rival = runner_up if label == leader else max(runner_up, score)
            clear_lead = not shares.shape[2] and settled[leader] - rival > 2 * LEVEL * (total + weight)
            if size == 1 and met[label] and (clear_lead or len(settled) == 1):  # The usual case is quick.
                settled[label], runner_up, total, start = score, rival, total + weight, end
                if end >= first_k:
                    winners[query, end - first_k], level[query, end - first_k] = leader, False
                    if shares.shape[2]:
                        shares[query, end - first_k, 0] = score / total
                continue
            for i in range(len(settled) if at_edge else size):
                row = np.uint32(0 if at_edge else rows[start + i])
                label = np.uint32(i if at_edge else classes[row])
                pending[label] += found.edge_sums[query, i] if at_edge else values[row]
                if not met[label] and pending[label]:
                    met[label], voted[count] = 1, label
                    count += 1
            for k in range(max(start + 1, first_k), min(end, last_k) + 1):
                at, part, whole = k - first_k, weight * (k - start) / size, total + weight * (k - start)
                winner, leaders = _count(settled, pending, part, whole, voted, count, shares[query, at])
                winners[query, at], level[query, at] = winner, leaders > 1
            leader, runner_up = _settle(settled, pending, weight, voted, count)
            total, start = total + weight * size, end
        for i in range(count):
            settled[voted[i]] = met[voted[i]] = 0


@inline
def _count(
    settled: np.ndarray,
    pending: np.ndarray,
    part: float,
    whole: float,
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
        leads = score >= top - LEVEL * whole
        winner, leaders = min(winner, voted[i] if leads else winner), leaders + leads
        if len(shares):
            shares[voted[i]] = score / whole
    return winner, leaders


@inline
def _settle(
    settled: np.ndarray, pending: np.ndarray, weight: float, voted: np.ndarray, count: int
) -> tuple[int, float]:
    """Give the pending rows their whole weight. Returns the leading class, and the second score."""
    leader, top, runner_up = 0, 0.0, 0.0
    for i in range(count):
        score = settled[voted[i]] + pending[voted[i]] * weight
        settled[voted[i]], pending[voted[i]] = score, 0
        leader = voted[i] if score > top else leader
        top, runner_up = max(top, score), max(runner_up, min(top, score))
    return leader, runner_up
