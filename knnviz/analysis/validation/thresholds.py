"""Rare classes and, with two classes, what each threshold on the vote would find."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from knnviz.analysis.validation.predictions import Predictions
from knnviz.data.categories import match_categories
from knnviz.engine.class_weights import threshold_weights
from knnviz.engine.target import Target
from knnviz.engine.votes import reweighted
from knnviz.errors import InputError
from knnviz.text import cell_text, listed, quoted

# A class is rare when the largest has over this many times its rows.
RARE_RATIO = 4
# Fewer rows than this are too few to score, and likelier a misspelling than a class.
_FEWEST_RARE_ROWS = 10
_YES = ("1", "true", "yes", "y", "positive")


def rare_class(target: Target) -> int | None:
    """The rarest class that is rare, if any is."""
    sizes = target.sizes
    rare = np.flatnonzero((sizes >= _FEWEST_RARE_ROWS) & (RARE_RATIO * sizes < sizes.max()))
    return int(rare[sizes[rare].argmin()]) if len(rare) else None


def find_positive(target: Target, label: Any = None) -> int:
    """Which of two classes is the one to find."""
    if target.labels is None or target.width != 2:
        has = "is a number" if target.labels is None else f"has {target.width:,}"
        raise InputError(f"A threshold needs two classes, but the target {has}. Use class_weight for more.")
    if label is not None:
        if (place := int(match_categories([label], target.labels)[0])) < 0:
            raise InputError(f"positive is {quoted(label)}. Choose one of {listed(list(target.labels))}.")
        return place
    if rare_class(target) is None and cell_text(target.labels[1]).lower() in _YES:
        return 1
    return int(target.sizes[1] <= target.sizes[0])


@dataclass(frozen=True, eq=False)
class Ranking:
    """Rows grouped by the positive class's share of their vote, highest first."""

    positive: int
    shares: np.ndarray
    counts: np.ndarray  # (shares, 2) the rows of each class. From a sample, they are estimates

    @property
    def has_both_classes(self) -> bool:
        return bool(self.counts.sum(axis=0).all())

    @property
    def prevalence(self) -> float:
        return float(self.counts[:, self.positive].sum() / self.counts.sum())

    def confusion(self, threshold: float) -> np.ndarray:
        """By actual class down and predicted class across, as the vote under that threshold would come out."""
        pairs = np.column_stack([1 - self.shares, self.shares])[:, None, :: 1 if self.positive else -1]
        weights = np.array([threshold_weights(threshold, self.positive)])
        predicted = reweighted(pairs, weights).predicted[:, 0]
        return np.column_stack([self.counts[predicted == column].sum(axis=0) for column in (0, 1)])

    def to_frame(self) -> pd.DataFrame:
        found, false = (self.counts[:, i].cumsum() for i in (self.positive, 1 - self.positive))
        precision = found / (found + false)
        with np.errstate(invalid="ignore"):  # A class may have no held-out row.
            columns = {
                "share_of_rows": (found + false) / self.counts.sum(),
                "precision": precision,
                "recall": found / found[-1],
                "false_positive_rate": false / false[-1],
                "lift": precision / self.prevalence,
            }
        return pd.DataFrame(columns, pd.Index(self.shares, name="threshold"))

    @property
    def auc(self) -> float:
        """The area under the ROC curve."""
        table = self.to_frame()
        return float(np.trapezoid(np.r_[0, table["recall"]], np.r_[0, table["false_positive_rate"]]))

    def precision_of_top(self, share_of_rows: np.ndarray) -> np.ndarray:
        """Among that share of the rows. Those tied at its edge count in proportion."""
        rows, found = self.counts.sum(axis=1).cumsum(), self.counts[:, self.positive].cumsum()
        taken = share_of_rows * rows[-1]
        return np.interp(taken, np.r_[0, rows], np.r_[0, found]) / taken


def rank_rows(plain: Predictions, positive: int) -> Ranking:
    """`plain` has the shares without class weights."""
    assert plain.actual is not None
    # Rounded, so that shares which differ only by the order of a sum are one group.
    shares, groups = np.unique(plain.shares.toarray()[:, positive].round(12), return_inverse=True)
    counts = np.bincount(2 * groups + plain.actual, plain.stands_for, 2 * len(shares)).reshape(-1, 2)
    return Ranking(positive, shares[::-1], counts[::-1])


@dataclass(frozen=True)
class Detection:
    """How one class fares in a confusion matrix."""

    found: float
    actual: float  # rows of the class
    called: float  # rows predicted as it
    rows: float

    @classmethod
    def of(cls, confusion: np.ndarray, place: int) -> "Detection":
        parts = confusion[place, place], confusion[place].sum(), confusion[:, place].sum(), confusion.sum()
        return cls(*map(float, parts))

    @classmethod
    def among(cls, predictions: Predictions, positive: int) -> "Detection":
        """Of one class, against all the others together."""
        cells = 2 * (predictions.actual == positive) + (predictions.predicted == positive)
        return cls.of(np.bincount(cells, predictions.stands_for, 4).reshape(2, 2), 1)

    @property
    def recall(self) -> float:
        return self.found / (self.actual or 1)

    @property
    def precision(self) -> float:
        return self.found / (self.called or 1)

    @property
    def false_positive_rate(self) -> float:
        return (self.called - self.found) / ((self.rows - self.actual) or 1)


def thresholds_to_try(prevalence: float) -> list[float]:
    """Every whole percent, and finer steps toward the end where a very rare class needs them."""
    finer = [
        step / 10**power
        for power in (4, 3)
        if 10**-power * 20 > min(prevalence, 1 - prevalence)
        for step in range(1, 10)
    ]
    if prevalence > 0.5:
        finer = [round(1 - threshold, 4) for threshold in finer]
    return sorted([*finer, *(step / 100 for step in range(1, 100))])
