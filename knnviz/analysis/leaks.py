"""Columns that give the target away, and so make any measured error too low."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from knnviz.analysis.validation.folds import SEED
from knnviz.engine.features import Features
from knnviz.engine.target import Target
from knnviz.engine.threads import serial_blas
from knnviz.text import listed, quoted

# One of a column and the target gives the other away when it removes this much of the error of guessing.
GIVEAWAY = 0.98
# A formula gives the target when it leaves no more than this share of its variance, as rounding does.
_UNEXPLAINED = 1e-4
_MOST_IN_FORMULA, _WIDEST_FOR_FORMULA = 3, 200
_MOST_ROWS = 3000
_FEWEST_MISSES = 10
_FEWEST_GRADES = 5


@dataclass(frozen=True)
class Leak:
    column: Any
    score: float  # the share of the error of guessing that is removed
    detail: str  # continues "Column x ..."


def find_leaks(features: Features, target: Target) -> list[Leak]:
    """The leaks among rows that have a target, strongest first."""
    random = np.random.default_rng(SEED)
    rows = _sample(target, random)
    features, target = features.take(rows), target.take(rows)
    schema = features.schema
    columns = dict(zip(schema.numeric, np.ascontiguousarray(features.numbers.T), strict=True))
    for position, codes in zip(schema.levels, features.codes.T, strict=True):
        # Categories are numbered as they first appear, which could follow the target.
        columns[position] = random.permutation(codes.max() + 1)[codes]
    columns = {position: values for position, values in columns.items() if _varies(values)}
    if len(columns) < 2:  # A lone column is bound to supply all the prediction.
        return []
    predicting = dict(_predicting(columns, target))
    if len(predicting) >= max(2, len(columns) / 2) and not target.is_regression:
        # The classes just lie far apart. Only a column that names them is still suspect.
        predicting = {
            at: score for at, score in predicting.items() if len(np.unique(columns[at])) <= target.width
        }
    found = {
        position: (score, "is fixed by the target, as if worked out from it")
        for position, score in _derived(columns, target)
    }
    found |= {
        position: (score, "predicts the target almost perfectly by itself")
        for position, score in predicting.items()
    }
    if not predicting and target.is_regression:
        formula = _in_formula(columns, target.values)
        for position in formula:
            others = " and ".join(quoted(schema.names[other]) for other in formula if other != position)
            found.setdefault(position, (1.0, f"gives the target exactly, together with {others}"))
    leaks = (Leak(schema.names[position], *found[position]) for position in sorted(found))
    return sorted(leaks, key=lambda leak: -leak.score)


def describe_leaks(leaks: list[Leak]) -> str:
    """What stands beside an error that these leaks flatter."""
    first, *others = leaks
    unnamed = [leak.column for leak in others if quoted(leak.column) not in first.detail]
    also = f" The target also shows in {listed(unnamed, 3)}." if unnamed else ""
    return (
        f"Column {quoted(first.column)} {first.detail}.{also} Unless {'they are' if others else 'it is'} "
        "known before the target is, every error measured is too low."
    )


def _sample(target: Target, random: np.random.Generator) -> np.ndarray:
    """Shuffled, so that a table sorted by its target lends nothing to equal values. Rare classes stay whole."""
    rows = random.permutation(target.known)
    if len(rows) <= _MOST_ROWS:
        return rows
    classes = target.classes[rows]
    shares = _MOST_ROWS / np.count_nonzero(sizes := np.bincount(classes)) / sizes[classes]
    return rows[random.random(len(rows)) < shares]


def _varies(values: np.ndarray) -> bool:
    is_missing = np.isnan(values)
    return not is_missing.all() and bool(is_missing.any() or values.min() < values.max())


def _predicting(columns: dict[int, np.ndarray], target: Target) -> Iterator[tuple[int, float]]:
    """Sort by the column, and guess each row's target from the row before it."""
    # Ranks, so that one wild number hides nothing.
    truths = rankdata(target.values) if target.is_regression else target.classes
    for position, values in columns.items():
        order = np.argsort(values)
        removed = _error_removed(truths, order, target.is_regression)
        if removed >= GIVEAWAY and not (
            target.is_regression and values.dtype.kind == "f" and _wanders(truths[order])
        ):
            yield position, removed


def _wanders(ranks: np.ndarray) -> bool:
    """A smooth series follows its dates closely too, but goes up and down. A leak rises or falls with the target."""
    return bool(abs(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1]) < 0.9)


def _derived(columns: dict[int, np.ndarray], target: Target) -> Iterator[tuple[int, float]]:
    """The other way round, for a target that is a number or a grade: the column marks ranges of it."""
    labels = target.labels
    if labels is not None and not (len(labels) >= _FEWEST_GRADES and isinstance(labels[-1], Real)):
        return
    order = np.argsort(target.truth, kind="stable")
    # Where each range held just one value of the target, the column would describe classes, as features do.
    most_ranges = len(np.unique(target.truth)) / 2
    for position, values in columns.items():
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        # Among a few grades, only an unbroken run is a range.
        has_ranges = labels is None or np.count_nonzero(np.diff(codes[order])) < len(distinct)
        if (
            len(distinct) <= most_ranges
            and has_ranges
            and (removed := _error_removed(codes, order, False)) >= GIVEAWAY
        ):
            yield position, removed


def _error_removed(shuffled: np.ndarray, order: np.ndarray, is_numeric: bool) -> float:
    """How much better each value is guessed from the one before it in `order`, than from a random one."""

    def error(values: np.ndarray) -> float:
        steps = np.diff(values)
        return float((steps * steps).sum() if is_numeric else np.count_nonzero(steps))

    # Even a perfect order must step once from each class to the next.
    unavoidable = 0 if is_numeric else np.count_nonzero(np.bincount(shuffled)) - 1
    if np.count_nonzero(np.diff(shuffled)) - unavoidable < _FEWEST_MISSES:
        return 0.0
    guessing = error(shuffled)
    return min(1.0, (guessing - error(shuffled[order])) / (guessing - unavoidable))


def _in_formula(columns: dict[int, np.ndarray], values: np.ndarray) -> list[int]:
    """Two or three columns of which the target is a weighted sum, a product or a ratio, where others are not needed."""
    positions = np.array([position for position, column in columns.items() if column.dtype.kind == "f"])
    if not 2 <= len(positions) <= _WIDEST_FOR_FORMULA:
        return []
    table = np.column_stack([values, *(columns[position] for position in positions)])
    with np.errstate(all="ignore"):
        forms = (table, np.log(table))
    for form in forms:
        is_finite = np.isfinite(form)
        usable = np.flatnonzero(is_finite.mean(axis=0) >= 0.9)
        complete = form[np.ix_(is_finite[:, usable].all(axis=1), usable)]
        if 0 in usable and len(complete) >= max(20, 2 * len(usable)):
            terms = _terms(complete)
            if 2 <= len(terms) <= min(_MOST_IN_FORMULA, len(columns) / 2):
                return positions[usable[terms] - 1].tolist()
    return []


def _terms(table: np.ndarray) -> np.ndarray:
    """The columns that take part in an exact linear formula for the first column, if there is one."""
    table = table / np.maximum(np.abs(table).max(axis=0), np.finfo(float).tiny)
    table -= table.mean(axis=0)
    table /= np.maximum(np.sqrt(np.square(table).sum(axis=0)), 1e-12)
    with serial_blas():
        correlations = table.T @ table
        weights = np.linalg.lstsq(correlations[1:, 1:], correlations[1:, 0], rcond=1e-10)[0]
    if 1 - weights @ correlations[1:, 0] > _UNEXPLAINED:
        return np.empty(0, int)
    return 1 + np.flatnonzero(weights**2 > _UNEXPLAINED)
