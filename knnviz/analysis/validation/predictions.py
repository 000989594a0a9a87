"""Predictions at one k, with their evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, vstack

from knnviz.analysis import progress
from knnviz.analysis.validation.searches import Batch, Validation
from knnviz.engine.features import Features
from knnviz.engine.model import Model
from knnviz.engine.target import Target
from knnviz.engine.votes import split_ties

# Past this many cells, a download lists only the predicted class's share.
_MOST_SHARES = 50_000_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each predicted row. Classes are numbers, which `labels` decodes."""

    rows: np.ndarray
    predicted: np.ndarray
    shares: csr_array  # (rows, classes)
    neighbors: np.ndarray  # (rows, k) row positions
    distance_tie: np.ndarray
    tied_vote: np.ndarray
    labels: np.ndarray | None
    has_class_weights: bool
    actual: np.ndarray | None = None
    stands_for: np.ndarray | None = None  # in a sample, how many rows of the table each row stands for

    @property
    def wrong(self) -> np.ndarray:
        return np.flatnonzero(self.actual != self.predicted)

    @property
    def worst_first(self) -> np.ndarray:
        """For regression."""
        return np.argsort(-np.abs(self.predicted - self.actual), kind="stable")

    def to_frame(self, every_class: bool = True) -> pd.DataFrame:
        classes = {"actual": self.actual, "predicted": self.predicted}
        columns = {
            name: values if self.labels is None else self.labels[values]
            for name, values in classes.items()
            if values is not None
        }
        if self.labels is not None:
            if every_class:
                names = [f"share of {label}" for label in self.labels]
                columns |= dict(zip(names, self.shares.toarray().T, strict=True))
            else:
                columns["share of the predicted class"] = self.shares.max(axis=1).toarray()
            columns["level vote"] = self.tied_vote
        return pd.DataFrame(
            columns | {"distance tie": self.distance_tie}, index=pd.Index(self.rows, name="row")
        )

    def to_evidence(self, names: pd.Series) -> pd.DataFrame:
        """The predictions, each followed by the names of its neighbours."""
        every_class = self.shares.shape[0] * self.shares.shape[1] <= _MOST_SHARES
        table = self.to_frame(every_class).drop(columns="actual", errors="ignore")
        if self.has_class_weights:
            table = table.rename(
                columns=lambda name: f"weighted {name}" if name.startswith("share of") else name
            )
        near = {f"neighbour {i + 1}": names.array.take(rows) for i, rows in enumerate(self.neighbors.T)}
        return table.join(pd.DataFrame(near, index=table.index))

    def confusion(self, classes: np.ndarray) -> np.ndarray:
        """Counts of rows of these classes, by actual class down and predicted class across.

        A last column counts those predicted as any other class. From a sample, they are estimates for all rows.
        """
        assert self.labels is not None and self.actual is not None
        size = len(classes) + 1
        places = np.full(len(self.labels), len(classes))
        places[classes] = np.arange(len(classes))
        cells = places[self.actual] * size + places[self.predicted]
        return np.bincount(cells, self.stands_for, size * size).reshape(size, size)[:-1]


def held_out_predictions(validation: Validation, weights: str, k: int) -> Predictions:
    made = _collect(validation, weights, k, validation.target)
    if not validation.is_sampled:
        return made
    return replace(made, stands_for=validation.sample_weights[validation.target.classes[made.rows]])


def predict_rows(model: Model, queries: Features, weights: str, k: int) -> Predictions:
    """Predictions for rows that the model has not seen."""

    def batches() -> Iterable[Batch]:
        for part in model.index.batches(len(queries), k):
            progress.report(part.start / len(queries))
            rows = queries.take(part)
            yield Batch(0, rows.rows, model.search(rows, k), model.rows, model.target, 0)

    return _collect(batches(), weights, k, None)


def _collect(batches: Iterable[Batch], weights: str, k: int, known: Target | None) -> Predictions:
    parts, shares = [], []
    for batch in batches:
        votes = batch.vote(weights, k, shares=True)
        near, tie = batch.training[batch.neighbors.rows[:, :k]], split_ties(batch.neighbors)[:, k - 1]
        parts.append((batch.rows, votes.predicted[:, 0], near, tie, votes.tied_vote[:, 0]))
        shares.append(csr_array(votes.shares[:, 0]))
    columns = [np.concatenate(column) for column in zip(*parts, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    rows, predicted, near, tie, level = (column[order] for column in columns)
    actual = known.truth[rows] if known else None
    return Predictions(
        rows,
        predicted,
        vstack(shares)[order],
        near,
        tie,
        level,
        batch.target.labels,
        batch.target.class_weight is not None,
        actual,
    )
