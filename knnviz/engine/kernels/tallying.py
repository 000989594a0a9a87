"""Counting votes for every k in one sweep."""

import numpy as np

from knnviz.engine.kernels.jit import kernel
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
    whose share is then the weighted mean.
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
            if (
                size == 1 and met[label] and not shares.shape[2]
            ):  # The usual case, with a clear lead, is quick.
                score = settled[label] + weight * values[row]
                rival = runner_up if label == leader else max(runner_up, score)
                if settled[leader] - rival > 2 * LEVEL * (total + weight):
                    settled[label], runner_up, total, start = score, rival, total + weight, end
                    if end >= first_k:
                        winners[query, end - first_k], level[query, end - first_k] = leader, False
                    continue
            for i in range(len(settled) if at_edge else size):
                row = np.uint32(0 if at_edge else rows[start + i])
                label = np.uint32(i if at_edge else classes[row])
                pending[label] += found.edge_sums[query, i] if at_edge else values[row]
                if not met[label] and pending[label]:
                    met[label], voted[count] = 1, label
                    count += 1
            for k in range(max(start + 1, first_k), min(end, last_k) + 1):
                part, whole = weight * (k - start) / size, total + weight * (k - start)
                top = -np.inf
                for i in range(count):
                    top = max(top, settled[voted[i]] + pending[voted[i]] * part)
                winner, leaders = len(settled) - 1, 0
                for i in range(count):
                    score = settled[voted[i]] + pending[voted[i]] * part
                    leads = score >= top - LEVEL * whole
                    winner, leaders = min(winner, voted[i] if leads else winner), leaders + leads
                    if shares.shape[2]:
                        shares[query, k - first_k, voted[i]] = score / whole
                winners[query, k - first_k], level[query, k - first_k] = winner, leaders > 1
            top = runner_up = 0.0
            for i in range(count):
                score = settled[voted[i]] + pending[voted[i]] * weight
                settled[voted[i]], pending[voted[i]] = score, 0
                leader = voted[i] if score > top else leader
                top, runner_up = max(top, score), max(runner_up, min(top, score))
            total, start = total + weight * size, end
        for i in range(count):
            settled[voted[i]] = met[voted[i]] = 0
