"""Trying each column as the next in a distance. It only ranks columns, and no error that is reported comes from it."""

import numpy as np

from knnviz.engine.kernels.jit import kernel


@kernel
def try_columns(
    columns: np.ndarray,  # (columns, rows) values, or codes
    mismatches: np.ndarray,  # (columns,) the term for two different codes, or 0 for a column of numbers
    is_squared: bool,
    candidates: np.ndarray,
    order: np.ndarray,  # (queries, rows) the rows by their distance so far. Query i is row i
    so_far: np.ndarray,  # (queries, rows) those distances, in that order
    classes: np.ndarray,
    values: np.ndarray,  # what each row adds to its class, as in `Target`
    strengths: np.ndarray,  # each row's class weight
    nearest: np.ndarray,  # (k,) scratch
    distances: np.ndarray,  # (rows,) scratch
    sums: np.ndarray,  # (classes,) scratch
    losses: np.ndarray,  # (candidates, queries) out: the squared error of the leave-one-out vote
) -> None:
    last = len(nearest) - 1
    for query in range(len(order)):
        for place in range(len(candidates)):
            column = columns[candidates[place]]
            mismatch = mismatches[candidates[place]]
            nearest[:] = np.inf
            read = 0
            # Another column only adds to a distance, so rows that are already too far need not be read.
            while read < order.shape[1] and so_far[query, read] <= nearest[last]:
                row = order[query, read]
                gap = abs(column[row] - column[query])
                term = mismatch * (gap > 0) if mismatch else gap * gap if is_squared else gap
                distance = np.inf if row == query else so_far[query, read] + term
                distances[read] = distance
                read += 1
                if distance < nearest[last]:
                    slot = last
                    while slot and nearest[slot - 1] > distance:
                        nearest[slot] = nearest[slot - 1]
                        slot -= 1
                    nearest[slot] = distance
            nearer = 0
            tied = 0
            for i in range(read):
                nearer += distances[i] < nearest[last]
                tied += distances[i] == nearest[last]
            sums[:] = 0
            total = 0.0
            for i in range(read):
                if distances[i] <= nearest[last]:
                    row = order[query, i]
                    vote = strengths[row] * (
                        1.0 if distances[i] < nearest[last] else (last + 1 - nearer) / tied
                    )
                    sums[classes[row]] += vote * values[row]
                    total += vote
            sums[classes[query]] -= total * values[query]
            loss = 0.0
            for part in sums:
                loss += (part / total) ** 2
            losses[place, query] = loss
