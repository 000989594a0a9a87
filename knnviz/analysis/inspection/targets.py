"""Checks of the target. They are given only the rows that have one, and index their tables by position."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from knnviz.analysis.inspection.graph import Graph
from knnviz.analysis.inspection.label_noise import estimate_label_noise
from knnviz.engine.target import Target

# A label is suspect from this chance of being wrong: worth a look, well before it is a safe bet.
SUSPECT_CHANCE = 0.1
# From this chance on, the summary speaks of it as a fault.
STRONG_CHANCE = 0.75
# A class overlaps with others when they hold this share of its rows' near neighbours.
OVERLAP = 0.25
# Between such classes many right labels look wrong, so only this many are listed that are likelier right than wrong.
MOST_DOUBTFUL = 50
# If even the others are over this share of the rows, they are the overlap itself, and count among those.
_MOST_WRONG = 0.06
# A number is suspect this many typical misses from its neighbours'. Normal scatter all but never is.
SUSPECT_MISSES = 5.0
# With fewer rows, or more classes, there is too little to judge a target by.
FEWEST_ROWS = 10
MOST_CLASSES = 1000
_OUTVOTED = 0.3
_MAD_TO_SIGMA = 1.4826


def suspect_classes(graph: Graph, target: Target, nearby: csr_array) -> pd.DataFrame:
    chance_wrong, chance_among_others, suggested = estimate_label_noise(graph, target)
    agreeing = nearby[np.arange(len(chance_wrong)), target.classes]
    # A label that its neighbours outvote stays listed however few others are wrong, and so when those are corrected.
    chance = np.where(agreeing < _OUTVOTED, chance_among_others, chance_wrong)
    # Whatever else speaks against a label, it stands if every near neighbour shares it.
    at = np.flatnonzero((chance >= SUSPECT_CHANCE) & (agreeing < 1 - 1e-9))
    at = at[np.argsort(-chance_wrong[at], kind="stable")]
    overlapping = _overlap_without(graph, target, chance_wrong >= 0.5)[target.classes[at], suggested[at]]
    is_doubtful = overlapping & (chance_wrong[at] < 0.5)
    if np.count_nonzero(overlapping & ~is_doubtful) > _MOST_WRONG * len(chance_wrong):
        is_doubtful = overlapping
    table = suspect_table(target, at, suggested[at], chance_wrong[at])
    table = table.assign(agreeing=agreeing[at], overlapping=overlapping)
    return table[~is_doubtful | (np.cumsum(is_doubtful) <= MOST_DOUBTFUL)]


def _overlap_without(graph: Graph, target: Target, is_wrong: np.ndarray) -> np.ndarray:
    """By label and suggested class, whether they overlap even without the labels that are probably wrong."""
    trust = 1.0 * ~is_wrong
    counts = _sums_by_class(target, trust, graph.poll(graph.even_weights, target, trust))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-9)
    is_mixed = 1 - shares.diagonal() >= OVERLAP
    # A rare class within a common one mixes with it, though the common one hardly notices.
    return is_mixed[:, None] | (shares.T >= OVERLAP)


def _sums_by_class(target: Target, weights: np.ndarray, nearby: csr_array) -> np.ndarray:
    members = csr_array((weights, (target.classes, np.arange(len(target.classes)))))
    return (members @ nearby).toarray()


def suspect_values(graph: Graph, target: Target) -> pd.DataFrame:
    centre = np.median(target.values)
    unit = np.abs(target.values - centre).max() or 1.0
    values = (target.values - centre) / unit
    expected, misses = _misses(graph, target, values, values)
    # A wild value drags its neighbours' expectations along, so they are judged again without it.
    usual = _quartiles(graph, values)[1][graph.places] if graph.neighbors.rows.size else 0.0
    for _ in range(2):
        expected, misses = _misses(graph, target, values, np.where(misses >= SUSPECT_MISSES, usual, values))
    at = np.flatnonzero(misses >= SUSPECT_MISSES)
    return suspect_table(target, at, expected[at] * unit + centre, misses[at])


def suspect_table(target: Target, at: np.ndarray, suggested: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    columns = {
        "label": target.decode(target.truth[at]),
        "suggested": target.decode(suggested),
        "score": scores,
    }
    return pd.DataFrame(columns, index=at)


def _misses(
    graph: Graph, target: Target, values: np.ndarray, trusted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What each row's neighbours expect of it, and how far off it is, in typical misses."""
    expected = graph.poll(graph.balancing_weights, target, trusted).toarray()[:, 0]
    miss = np.abs(values - expected)
    # Where the target has next to no scatter, a miss must still be large enough to matter.
    least = np.ptp(np.quantile(values, [0.05, 0.95])) / 30 or values.std() or 1.0
    typical = max(_MAD_TO_SIGMA * np.median(miss), least)
    if graph.neighbors.rows.size:
        # Where the neighbours miss widely themselves, or differ among themselves, more is allowed.
        low, _, high = _quartiles(graph, trusted)
        local = np.maximum(_MAD_TO_SIGMA * _quartiles(graph, miss)[1], (high - low) / 2)
        typical = np.maximum(typical, local)[graph.places]
    return expected, miss / typical


def _quartiles(graph: Graph, values: np.ndarray) -> np.ndarray:
    """The quartiles of the values at each point's neighbours, shape (3, points). Sorting beats `np.quantile` here."""
    ordered = np.sort((np.bincount(graph.places, values) / graph.sizes)[graph.neighbors.rows], axis=1)
    below, fractions = np.divmod(np.array([0.25, 0.5, 0.75]) * (ordered.shape[1] - 1), 1)
    lower, upper = ordered[:, below.astype(int)], ordered[:, np.ceil(below + fractions).astype(int)]
    return (lower + fractions * (upper - lower)).T


def class_overlap(target: Target, nearby: csr_array) -> pd.DataFrame:
    """For each class down the side, the share of its rows' near neighbours that are of each class."""
    shares = _sums_by_class(target, target.values, nearby) / np.bincount(target.classes)[:, None]
    return pd.DataFrame(
        shares, pd.Index(target.labels, name="class"), pd.Index(target.labels, name="neighbours")
    )
