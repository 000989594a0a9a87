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
        distances, count, total, start = found.distances[query], 0, 0.0, 0
        while start < last_k:
            end = start + 1
            while end < listed and found.tied[query, end]:
                end += 1
            at_edge = end == listed and found.edge_size[query] > 0
            size = found.edge_size[query] if at_edge else end - start
            for i in range(len(settled) if at_edge else size):
                row = 0 if at_edge else found.rows[query, start + i]
                label = i if at_edge else classes[row]
                pending[label] += found.edge_sums[query, i] if at_edge else values[row]
                if not met[label] and pending[label]:
                    met[label], voted[count] = 1, label
                    count += 1
            # Relative to the nearest row, which cannot overflow and leaves only rows at 0 where there are any.
            weight = distances[0] / distances[start] if by_distance and start > 0 else 1.0
            for k in range(max(start + 1, first_k), min(end, last_k) + 1):
                part, whole = weight * (k - start) / size, total + weight * (k - start)
                top = -np.inf
                for label in voted[:count]:
                    top = max(top, settled[label] + pending[label] * part)
                winner, leaders = len(settled) - 1, 0
                for label in voted[:count]:
                    score = settled[label] + pending[label] * part
                    leads = score >= top - LEVEL * whole
                    winner, leaders = min(winner, label if leads else winner), leaders + leads
                    if shares.shape[2]:
                        shares[query, k - first_k, label] = score / whole
                winners[query, k - first_k], level[query, k - first_k] = winner, leaders > 1
            for label in voted[:count]:
                settled[label], pending[label] = settled[label] + pending[label] * weight, 0
            total, start = total + weight * size, end
        for label in voted[:count]:
            settled[label] = met[label] = 0
