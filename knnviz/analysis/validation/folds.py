"""Which rows train and which are held out."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from knnviz.engine.target import Target
from knnviz.errors import InputError
from knnviz.text import counted

Pair = tuple[np.ndarray, np.ndarray]
SEED = 0


@dataclass(frozen=True, eq=False)
class Folds:
    """(train, test) row positions. Leave-one-out is one pair, in which each row skips itself."""

    pairs: list[Pair]
    leave_one_out: bool = False

    @property
    def held_out_count(self) -> int:
        return sum(len(test) for _, test in self.pairs)


def make_folds(cv: Any, target: Target, groups: Any = None) -> Folds:
    """Split the rows that have a target."""
    known = target.known
    if len(known) < 2:
        raise InputError("Only 1 row has a target, so there is nothing to hold out. Add more rows.")
    if groups is not None and not (
        hasattr(cv, "get_n_splits") and np.shape(groups)[:1] == target.classes.shape
    ):
        raise InputError("groups needs one value for each row, and a splitter as cv, such as GroupKFold(5).")
    if isinstance(cv, str) and cv == "loo":
        return Folds([(known, known)], leave_one_out=True)
    if isinstance(cv, Integral):
        return Folds([(known[a], known[b]) for a, b in _shuffled(int(cv), target.take(known))])
    if hasattr(cv, "get_n_splits"):
        cv = _split(cv, target, groups)
    return Folds(_given(cv, target))


def fills_every_fold(target: Target, count: int) -> bool:
    """Whether each class has a row for each of this many folds."""
    sizes = np.bincount(target.classes)
    return bool(sizes[sizes > 0].min() >= count)


def _shuffled(count: int, target: Target) -> list[Pair]:
    from sklearn.model_selection import KFold, StratifiedKFold

    rows = len(target.classes)
    if not 2 <= count <= rows:
        raise InputError(
            f"There are {count} folds for {counted(rows, 'row')}. Choose from 2 to {rows:,} folds."
        )
    if fills_every_fold(target, count):
        splitter = KFold if target.is_regression else StratifiedKFold
        return list(splitter(count, shuffle=True, random_state=SEED).split(target.classes, target.classes))
    # Assign rows to folds in turn, class by class, so that a small class reaches as many folds as it can.
    order = np.random.RandomState(SEED).permutation(rows)
    fold = np.empty(rows, int)
    fold[order[np.argsort(target.classes[order], kind="stable")]] = np.arange(rows) % count
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(count)]


def _split(splitter: Any, target: Target, groups: Any) -> list[Pair]:
    known = target.known
    groups = None if groups is None else np.asarray(groups)[known]
    try:
        if hasattr(splitter, "test_fold"):  # A PredefinedSplit numbers all rows, with a target or not.
            return list(splitter.split())
        return [(known[a], known[b]) for a, b in splitter.split(known, target.truth[known], groups)]
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"The rows cannot be split that way: {error}") from None


def _given(pairs: Any, target: Target) -> list[Pair]:
    rows = np.arange(len(target.classes))
    known = target.classes >= 0
    try:
        sides = [(np.sort(rows[train], kind="stable"), rows[test]) for train, test in pairs]
    except (TypeError, ValueError, IndexError):
        raise InputError(
            "cv must be a number of folds, 'loo', a scikit-learn splitter, or (train, test) pairs "
            f"of row positions from 0 to {len(rows) - 1}."
        ) from None
    usable = [(train[known[train]], test[known[test]]) for train, test in sides]
    if not usable or not all(len(train) and len(test) for train, test in usable):
        raise InputError("A fold has no training rows, or no held-out rows, with a target. Use other folds.")
    return usable
