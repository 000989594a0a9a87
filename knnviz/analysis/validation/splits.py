"""A validation scheme in a few plain settings, and the rows that follow from it."""

from contextlib import suppress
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

from knnviz.analysis.validation.folds import SEED, Folds, Pair, fills_every_fold, make_folds
from knnviz.data.dataset import holds_numbers
from knnviz.engine.target import Target
from knnviz.errors import InputError
from knnviz.text import counted


@dataclass(frozen=True)
class Plan:
    scheme: str = "kfold"
    folds: int = 10
    by: str | None = None  # the column of groups or of times; without one, time runs down the rows
    holdout: float = 0.25
    test: float = 0.0  # the share of rows that is split off first
    seed: int = 42  # of that split
    stratify: bool = False  # whether that split keeps the classes' shares


@dataclass(frozen=True, eq=False)
class Split:
    train: np.ndarray  # in the order in which `cv` was given them
    test: np.ndarray
    cv: Any
    folds: Folds
    groups: np.ndarray | None = None  # of the training rows, in their order


@dataclass(frozen=True, eq=False)
class TestSplit:
    """Row numbers, in the order in which the splitter gave them."""

    train: np.ndarray
    test: np.ndarray
    is_stratified: bool = False

    def among(self, numbers: pd.Index, usable: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The positions of the training and of the test rows in a table that has only these `numbers`."""
        train, test = (numbers.get_indexer(part) for part in (self.train, self.test))
        return train[(train >= 0) & usable[train]], test[(test >= 0) & usable[test]]


def strata_of(labels: pd.Series) -> np.ndarray:
    """A number for each row's class. Missing labels are a class, and a class of one row joins the largest."""
    strata = pd.factorize(labels, use_na_sentinel=False)[0]
    sizes = np.bincount(strata)
    return np.where(sizes[strata] > 1, strata, sizes.argmax())


def split_off_test(
    plan: Plan, rows: pd.Index, by: pd.Series | None, labels: pd.Series | None = None
) -> TestSplit:
    """A test set takes whole groups, or the latest rows, where the scheme does. `by` gives those for each row.

    With `labels`, it is stratified, unless it or the rest has fewer rows than there are classes.
    """
    numbers = rows.to_numpy()
    if labels is not None:
        with suppress(ValueError):
            parts = train_test_split(
                numbers, test_size=plan.test, random_state=plan.seed, stratify=strata_of(labels)
            )
            return TestSplit(parts[0], parts[1], is_stratified=True)
    if by is not None:
        numbers, by = numbers[by.notna()], by.dropna()
    if plan.scheme == "time" and by is not None:
        numbers = numbers[np.argsort(_times(by), kind="stable")]
    groups = _groups(by) if plan.scheme == "group" else None
    try:
        if groups is not None:
            splitter = GroupShuffleSplit(1, test_size=plan.test, random_state=plan.seed)
            return TestSplit(*(numbers[part] for part in next(splitter.split(numbers, groups=groups))))
        shuffle = plan.scheme != "time"
        return TestSplit(
            *train_test_split(numbers, test_size=plan.test, random_state=plan.seed, shuffle=shuffle)
        )
    except ValueError:
        raise InputError(
            f"A test set of {plan.test:.0%} would leave no rows to train on. Make it smaller."
        ) from None


def split(
    plan: Plan, target: Target, numbers: pd.Index, by: pd.Series | None, test_split: TestSplit | None
) -> Split:
    """The folds of a table whose rows have these `numbers`, and these groups or times."""
    train, test = target.known, target.known[:0]
    if by is not None:
        _require_complete(by.iloc[train])
    if test_split is not None:
        train, test = test_split.among(numbers, target.classes >= 0)
    elif plan.scheme == "time" and by is not None:
        train = train[np.argsort(_times(by.iloc[train]), kind="stable")]
    if not len(train):
        raise InputError("Every row that is left is in the test set. Make it smaller, or undo a change.")
    groups = _groups(None if by is None else by.iloc[train]) if plan.scheme == "group" else None
    cv = _splitter(plan, target.take(train), groups)
    within = make_folds(cv, target.take(train), groups)
    pairs = [(np.sort(train[a]), train[b]) for a, b in within.pairs]
    return Split(train, test, cv, Folds(pairs, within.leave_one_out), groups)


def with_excluded_rows_held_out(plan: Plan, before: Split, after: Split, positions: np.ndarray) -> Split:
    """The folds `after` rows were excluded, in which those rows are held out too, and still never trained on.

    `positions` gives each remaining row's position in the table `before`, to which the result refers.
    """

    def moved(rows: np.ndarray) -> np.ndarray:
        return positions[rows][positions[rows] >= 0]

    old, new = _fold_of_each(before.folds.pairs), _fold_of_each([(a, moved(b)) for a, b in after.folds.pairs])
    # In the order of the training rows: -1 for a row that is never held out, and NaN for an excluded one.
    folds = new.reindex(before.train, fill_value=-1).where(np.isin(before.train, positions))
    last = len(after.folds.pairs) - 1
    if plan.scheme == "group":  # With the rest of its group.
        folds = folds.groupby(before.groups).transform("first").fillna(0)
    elif plan.scheme == "time":  # With the next row in time, so that it is predicted from earlier rows only.
        folds = folds.bfill().fillna(last)
    else:
        folds = folds.fillna(old.clip(upper=last))
    pairs = [(moved(train), before.train[folds == i]) for i, (train, _) in enumerate(after.folds.pairs)]
    return Split(moved(after.train), before.test, after.cv, Folds(pairs, after.folds.leave_one_out))


def _fold_of_each(pairs: list[Pair]) -> pd.Series:
    """By held-out row."""
    return pd.concat(pd.Series(fold, test, float) for fold, (_, test) in enumerate(pairs))


def _splitter(plan: Plan, target: Target, groups: np.ndarray | None) -> Any:
    """The value for `cv`, with fewer folds where there are too few rows or groups."""
    rows = len(target.classes)
    if plan.scheme == "loo":
        return "loo"
    if plan.scheme == "holdout":
        if rows > 1 and np.ceil(plan.holdout * rows) >= rows:
            raise InputError(
                f"Holding out {plan.holdout:.0%} of {rows:,} rows leaves none to train on. Hold out fewer."
            )
        return ShuffleSplit(1, test_size=plan.holdout, random_state=SEED)
    if plan.scheme == "time":
        if rows == 2:
            raise InputError("Folds in time order need at least 3 rows. Choose another validation.")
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


def _groups(column: pd.Series | None) -> np.ndarray:
    if column is None:
        raise InputError(
            "Folds by group need a column of groups. Choose one under Group column, on Choose k."
        )
    return pd.factorize(column, sort=True)[0]


def _require_complete(column: pd.Series) -> None:
    if missing := int(column.isna().sum()):
        raise InputError(
            f"Column {column.name!r} has {counted(missing, 'missing value')}, so it cannot place every row in a "
            "fold. Pick another on the Choose k page."
        )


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
