"""A validation scheme in a few plain settings, and the rows that follow from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    ShuffleSplit,
    StratifiedKFold,
    TimeSeriesSplit,
    train_test_split,
)

from knnviz.analysis.validation.folds import SEED, Folds, fills_every_fold, make_folds
from knnviz.data.dataset import holds_numbers
from knnviz.engine.target import Target
from knnviz.errors import InputError, counted


@dataclass(frozen=True)
class Plan:
    scheme: str = "kfold"
    folds: int = 10
    by: str | None = None  # the column of groups or of times; without one, time runs down the rows
    holdout: float = 0.25
    test: float = 0.0  # the share of rows that is split off first
    seed: int = 42  # of that split


@dataclass(frozen=True, eq=False)
class Split:
    train: np.ndarray  # in the order in which `cv` was given them
    test: np.ndarray
    cv: Any
    folds: Folds


def split_off_test(plan: Plan, target: Target, table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The training and test rows. A test set takes whole groups, or the latest rows, where the scheme does."""
    rows = target.known
    if plan.scheme == "time" and plan.by is not None:
        rows = rows[np.argsort(_times(_complete(table[plan.by].iloc[rows])), kind="stable")]
    if not plan.test:
        return rows, rows[:0]
    try:
        if plan.scheme == "group":
            splitter = GroupShuffleSplit(1, test_size=plan.test, random_state=plan.seed)
            train, test = next(splitter.split(rows, groups=_groups(plan, table, rows)))
            return rows[train], rows[test]
        return tuple(
            train_test_split(rows, test_size=plan.test, random_state=plan.seed, shuffle=plan.scheme != "time")
        )
    except InputError:
        raise
    except ValueError:
        raise InputError(
            f"A test set of {plan.test:.0%} would leave no rows to train on. Make it smaller."
        ) from None


def split(plan: Plan, target: Target, table: pd.DataFrame) -> Split:
    train, test = split_off_test(plan, target, table)
    groups = _groups(plan, table, train) if plan.scheme == "group" else None
    cv = _splitter(plan, target.take(train), groups)
    within = make_folds(cv, target.take(train), groups)
    pairs = [(np.sort(train[a]), train[b]) for a, b in within.pairs]
    return Split(train, test, cv, Folds(pairs, within.leave_one_out))


def _splitter(plan: Plan, target: Target, groups: np.ndarray | None) -> Any:
    """The value for `cv`, with fewer folds where there are too few rows or groups."""
    rows = len(target.classes)
    if plan.scheme == "loo":
        return "loo"
    if plan.scheme == "holdout":
        return ShuffleSplit(1, test_size=plan.holdout, random_state=SEED)
    if plan.scheme == "time":
        return TimeSeriesSplit(max(2, min(plan.folds, rows - 1)))
    if groups is not None:
        if (count := len(np.unique(groups))) < 2:
            raise InputError(
                f"Column {plan.by!r} has only one group among the training rows. Choose another."
            )
        return GroupKFold(min(plan.folds, count))
    folds = min(plan.folds, rows)
    if plan.test and folds >= 2 and fills_every_fold(target, folds):  # The test split has shuffled the rest.
        return KFold(folds) if target.labels is None else StratifiedKFold(folds)
    return folds


def _groups(plan: Plan, table: pd.DataFrame, rows: np.ndarray) -> np.ndarray:
    if plan.by is None:
        raise InputError("Folds by group need a column of groups. Choose one on the Choose k page.")
    return pd.factorize(_complete(table[plan.by].iloc[rows]), sort=True)[0]


def _complete(column: pd.Series) -> pd.Series:
    if gaps := int(column.isna().sum()):
        raise InputError(
            f"Column {column.name!r} has {counted(gaps, 'gap')}, so it cannot place every row in a fold. "
            "Pick another on the Choose k page."
        )
    return column


def _times(column: pd.Series) -> np.ndarray:
    if holds_numbers(column):
        return column.to_numpy()
    times = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    if times.isna().any():
        raise InputError(
            f"Column {column.name!r} holds {str(column[times.isna()].iloc[0])!r}, which gives no sure order in time. "
            "On the Choose k page, pick a column of numbers or of dates like 2024-01-31, or the row order."
        )
    return times.dt.tz_localize(None).to_numpy()
