"""The words about a selection's neighbours. Each function gives one text for every k."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.votes import Votes, split_ties
from knnviz.text import cell_text, counted, percent, rounded


def winners(votes: Votes, neighbors: NeighborLists, labels: np.ndarray, weights: str) -> list[str]:
    texts = []
    for i, (winner, split) in enumerate(
        zip(votes.predicted[0].tolist(), split_ties(neighbors)[0], strict=True)
    ):
        k, share, label = i + 1, float(votes.shares[0, i, winner]), cell_text(labels[winner])
        if votes.tied_vote[0, i]:
            texts.append(f"Level at {percent(share)}: {label} wins by sorting first")
        elif weights == "distance":
            texts.append(f"{label} has {percent(share)} of the weighted vote")
        elif split:
            texts.append(f"{round(share * k, 2):g} of {counted(k, 'vote')} for {label}: {percent(share)}")
        else:
            count = round(share * k)
            texts.append(f"{count} of {k} {'is' if count == 1 else 'are'} {label}: {percent(share)}")
    return texts


def means(predicted: np.ndarray, target: str, weights: str) -> list[str]:
    kind = "weighted mean" if weights == "distance" else "mean"
    return [
        f"Predicted {target}: {rounded(mean)}, the {kind} of {i + 1}"
        for i, mean in enumerate(predicted.tolist())
    ]


def distances(neighbors: NeighborLists) -> list[str]:
    distances = neighbors.distances[0].tolist()
    return [
        f"The {i + 1} nearest are within {d:.4g}" if i else f"The nearest is at {d:.4g}"
        for i, d in enumerate(distances)
    ]


def ties(neighbors: NeighborLists) -> list[str]:
    listed, groups = neighbors.rows.shape[1], np.cumsum(~neighbors.tied[0]) - 1
    sizes, starts = np.bincount(groups), np.flatnonzero(~neighbors.tied[0])
    sizes[-1] = max(sizes[-1], neighbors.edge_size[0])
    places, tied = (np.arange(1, listed + 1) - starts[groups]).tolist(), sizes[groups].tolist()
    return [
        f"{n:,} rows tie for the last {f'{m} places' if m > 1 else 'place'}." if n > m else ""
        for n, m in zip(tied, places, strict=True)
    ]


def weighing(neighbors: NeighborLists) -> str:
    if neighbors.distances[0, 0] == 0:
        return "Only rows at distance 0 count."
    return "Each vote is the nearest distance divided by its own."


def fractions(votes: np.ndarray) -> list[str]:
    return [
        f"{vote:.2g}" if vote < 0.99 else "1" if vote > 1 - 1e-7 else f"{vote:.3f}" for vote in votes.tolist()
    ]


def columns(names: Sequence[Any], shares: np.ndarray) -> list[str]:
    if len(names) == 1:
        return [""] * len(shares)
    return [
        f"{names[top]} supplies {percent(share)} of the distance." if share else ""
        for top, share in zip(shares.argmax(axis=1).tolist(), shares.max(axis=1).tolist(), strict=True)
    ]


def on_screen(counts: np.ndarray) -> list[str]:
    return [
        f"{n} of {i + 1} {'is' if n == 1 else 'are'} also nearest on screen."
        for i, n in enumerate(counts.tolist())
    ]
