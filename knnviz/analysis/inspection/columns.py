"""Columns that distort the distance, say nothing, or say too much."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from knnviz.analysis.explanation import difference_shares
from knnviz.analysis.inspection.graph import Graph
from knnviz.analysis.validation.folds import SEED
from knnviz.engine.features import Features
from knnviz.engine.preprocessing import Preprocessor
from knnviz.engine.target import Target
from knnviz.text import cell_text, counted

# A column dominates when it supplies over half the distance, and this many times the average other's share.
DOMINANCE = 5.0
# A column gives the target away when it alone removes this much of the error of guessing.
GIVEAWAY = 0.98
# The findings, gravest first.
LEAK, MISSING_VALUE_CODE, DOMINANT, CONSTANT = KINDS = (
    "gives the target away",
    "stand-in",
    "dominates",
    "constant",
)

_PAIRS = 2000
_FEWEST_MISSES = 10
_CODE = re.compile(r"0|-1|-9|-?99+(\.9+)?")


class Finding(NamedTuple):
    column: int
    finding: str
    score: float  # a share: of the error removed, of the rows, or of the distance
    value: float  # the missing-value code
    detail: str


def check_columns(
    graph: Graph, preprocessor: Preprocessor, features: Features, target: Target | None
) -> pd.DataFrame:
    """A line for each finding, indexed by the column's name."""
    cells = dict(zip(features.schema.numeric, np.ascontiguousarray(features.numbers.T), strict=True))
    findings = [
        finding for column, values in cells.items() for finding in _missing_value_codes(column, values)
    ]
    cells |= zip(features.schema.levels, features.codes.T, strict=True)
    constants = list(_constants(cells))
    for constant in constants:
        del cells[constant.column]
    if len(cells) > 1:  # A lone column is bound to supply all the distance and all the prediction.
        findings += _dominant(graph, preprocessor, len(cells))
        findings += _leaks(graph, cells, target) if target else []
    findings = sorted(
        findings + constants, key=lambda one: (KINDS.index(one.finding), -one.score, one.column)
    )
    names = [features.schema.names[one.column] for one in findings]
    index = pd.Index(names, name="column", tupleize_cols=False)
    return pd.DataFrame(findings, index, Finding._fields).drop(columns="column")


def _constants(cells: dict[int, np.ndarray]) -> Iterator[Finding]:
    for column, values in cells.items():
        text = values.dtype.kind == "i"
        present = values[~np.isnan(values)]
        if not len(present) or (text and not values.any()):
            yield Finding(column, CONSTANT, 1.0, np.nan, "is empty")
        elif present.min() == present.max():
            yield Finding(column, CONSTANT, 1.0, np.nan, "has only one value")


def _dominant(graph: Graph, preprocessor: Preprocessor, varying: int) -> Iterator[Finding]:
    # Pairs of any rows: between neighbours a dominant column looks small, as it is what made them neighbours.
    pairs = np.random.default_rng(SEED).integers(len(graph.places), size=(2, _PAIRS))
    starts, ends = graph.index.points[np.sort(graph.places)[pairs]]
    totals = difference_shares(preprocessor, starts - ends).sum(axis=0)
    share = float(totals.max() / (totals.sum() or 1))
    if share > 0.5 and share >= DOMINANCE * (1 - share) / (varying - 1):
        detail = f"supplies {share:.0%} of the distance between rows"
        yield Finding(int(totals.argmax()), DOMINANT, share, np.nan, detail)


def _leaks(graph: Graph, cells: dict[int, np.ndarray], target: Target) -> Iterator[Finding]:
    """Sort by the column, and guess each row's target from the row before it."""
    random = np.random.default_rng(SEED)
    rows = target.known
    # Shuffled, so that a table sorted by its target lends nothing to a column of equal values.
    rows = random.permutation(rows[np.lexsort((target.truth[rows], graph.places[rows]))])
    truths = pd.Series(target.truth[rows]).rank().to_numpy()  # Ranks, so that one wild number hides nothing.

    def error(ordered: np.ndarray) -> float:
        steps = np.diff(ordered)
        return float((steps * steps).sum() if target.is_regression else np.count_nonzero(steps))

    if np.count_nonzero(np.diff(truths)) < _FEWEST_MISSES or not (guessing := error(truths)):
        return
    # Even a perfect column must step once from each class to the next.
    unavoidable = 0 if target.is_regression else len(np.unique(truths)) - 1
    if guessing - unavoidable < _FEWEST_MISSES * (not target.is_regression):
        return
    for column, values in cells.items():
        if values.dtype.kind == "i":  # Categories are numbered as they first appear, which is no order.
            values = random.permutation(values.max() + 1)[values]
        removed = min(1.0, (guessing - error(truths[np.argsort(values[rows])])) / (guessing - unavoidable))
        if removed >= GIVEAWAY:
            yield Finding(column, LEAK, removed, np.nan, "predicts the target almost perfectly by itself")


def _missing_value_codes(column: int, values: np.ndarray) -> Iterator[Finding]:
    ordered = np.sort(values[~np.isnan(values)])
    for sign, inwards in ((1, ordered), (-1, -ordered[::-1])) if len(ordered) else ():
        count = int(np.searchsorted(inwards, inwards[0], "right"))
        value = float(sign * inwards[0])
        if count > 1 and _stands_apart(inwards, count, bool(_CODE.fullmatch(cell_text(value)))):
            detail = f"holds {cell_text(value)} in {counted(count, 'row')}, far from its other values"
            yield Finding(column, MISSING_VALUE_CODE, count / len(values), value, detail)


def _stands_apart(ordered: np.ndarray, count: int, usual_code: bool) -> bool:
    """Whether the `count` equal values at the start are cut off from the rest."""
    rest = ordered[count:]
    steps = np.diff(np.unique(rest))
    if len(steps) < 2:
        return False
    gap, span = rest[0] - ordered[0], rest[-1] - rest[0]
    if gap <= 3 * np.median(steps):
        return False
    if not usual_code:
        return count > 2 and gap > 3 * span
    low, high = np.quantile(rest, [0.25, 0.75])
    spread = high - low or span
    return gap > span or (gap > spread / 2 and low - ordered[0] > 1.5 * spread)
