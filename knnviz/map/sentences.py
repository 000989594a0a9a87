"""The words about a selection's neighbours. Each function gives one text for every k."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from knnviz.analysis.likeness import Likeness
from knnviz.data.dataset import Dataset
from knnviz.engine.class_weights import class_weights
from knnviz.engine.features import Features
from knnviz.engine.kernels.records import NeighborLists
from knnviz.engine.model import Model
from knnviz.engine.target import Target
from knnviz.engine.votes import Votes, split_ties
from knnviz.text import counted, percent, quoted, rounded, shortened


def winners(votes: Votes, neighbors: NeighborLists, labels: np.ndarray, is_weighted: bool) -> list[str]:
    texts, names = [], shortened(labels, 40)
    for i, (winner, split) in enumerate(
        zip(votes.predicted[0].tolist(), split_ties(neighbors)[0], strict=True)
    ):
        k, share, label = i + 1, float(votes.shares[0, i, winner]), names[winner]
        if votes.tied_vote[0, i]:
            texts.append(f"Level at {percent(share)}: {label} wins by sorting first")
        elif is_weighted:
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
        f"The {i + 1} nearest are within {rounded(d)}" if i else f"The nearest is at {rounded(d)}"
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


def weighing(neighbors: NeighborLists, target: Target, weights: str, left_out: np.ndarray | None) -> str:
    texts = []
    if weights == "distance":
        is_at_zero = neighbors.distances[0, 0] == 0
        texts.append(
            "Only rows at distance 0 count."
            if is_at_zero
            else "Each vote is the nearest distance divided by its own."
        )
    by_class = class_weights(target, left_out)[0]
    if target.labels is not None and np.ptp(by_class):
        if target.width == 2:
            light, heavy = map(quoted, target.labels[np.argsort(by_class)])
            (times,) = fractions(np.array([by_class.max() / by_class.min()]))
            texts.append(f"A vote for {heavy} counts {times} times one for {light}.")
        else:
            texts.append("Votes for rarer classes count more.")
    return " ".join(texts)


def in_fold(voting: int, training: int) -> str:
    return f"As it was predicted when held out: by {voting:,} of the {training:,} training rows."


def fractions(votes: np.ndarray) -> list[str]:
    return list(map(_fraction, votes.tolist()))


def _fraction(vote: float) -> str:
    """To two figures, but never 1 for another number."""
    if abs(vote - 1) < 1e-7:
        return "1"
    if 0.99 <= vote < 1.05:
        return f"{vote:.3f}"
    return f"{vote:,.0f}" if vote >= 10 else f"{vote:.2g}"


def likeness(names: Sequence[Any], alike: Likeness | None, shares: np.ndarray) -> list[str]:
    """`shares` are the columns' shares of the distance. They say how neighbours differ, not what matters."""
    if len(names) == 1:
        return [""] * len(shares)
    texts = []
    for i, line in enumerate(shares):
        like = [] if alike is None else alike.most_alike(i + 1).tolist()
        differing = line.copy()
        differing[like] = 0
        they, are, differ = ("They", "are", "differ") if i else ("The nearest", "is", "differs")
        if not line.any():
            texts.append(f"{they} {are} equal to it in every column of the distance.")
        elif like:
            *first, last = (str(names[column]) for column in like)
            most = f", and {differ} most in {names[differing.argmax()]}" if differing.any() else ""
            texts.append(
                f"{they} {are} most like it in {', '.join(first)}{' and ' * bool(first)}{last}{most}."
            )
        else:
            texts.append(f"{they} {differ} from it most in {names[line.argmax()]}.")
    return texts


def filled_in(row: Features) -> str:
    """That a row's missing numbers count as medians, which is part of why it has these neighbours."""
    missing = [row.schema.names[row.schema.numeric[i]] for i in np.flatnonzero(np.isnan(row.numbers[0]))]
    if len(missing) == len(row.schema.names):
        return "It has no values to compare, so it stands at the medians and its neighbours mean nothing."
    if len(missing) == 1:
        return f"Its missing {missing[0]} counts as the median."
    return f"Its {len(missing):,} missing numbers count as medians." if missing else ""


def compared_whole(data: Dataset, are_pictures: bool, model: Model) -> str:
    """Why rows are neighbours, where the distance's columns mean nothing one by one."""
    if are_pictures:
        return "Their pictures differ least from its own, pixel by pixel."
    if not data.vectors:
        return ""
    name = quoted(next(iter(data.vectors)))
    is_cosine = model.preprocessor.distance.metric == "cosine"
    relation = "point most nearly the same way as" if is_cosine else "are the nearest to"
    return f"Their vectors in {name} {relation} its own."


def on_screen(counts: np.ndarray) -> list[str]:
    return [
        f"{n} of {i + 1} {'is' if n == 1 else 'are'} also nearest on screen."
        for i, n in enumerate(counts.tolist())
    ]
